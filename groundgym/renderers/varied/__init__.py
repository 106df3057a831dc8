"""The varied look. Tiles find each pixel's surface, and then the image is lit and developed."""
