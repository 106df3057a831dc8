"""The sentences that ask how the camera moved between two frames."""

from groundgym.envs.questions.wordings.voice import Wordings

CAMERA_MOTION = Wordings(
    note=(
        "To move is to change place without rotating, and to turn or tilt is to rotate on the "
        "spot. Directions are the camera's own."
    ),
    familiar=(
        "How did the camera move from the first frame to the second?",
        "Camera motion between the two frames?",
        "What did the camera do between the first frame and the second?",
        "Which motion takes the camera from the first view to the second?",
        "Compare the two frames. What has the camera done?",
        "Which best describes the camera's motion in this {view}?",
        "From frame 1 to frame 2, what happened to the camera?",
        "Identify the camera's motion between these two views.",
        "The second frame was taken just after the first. What did the camera do in between?",
        "How has the camera's pose changed by the second frame?",
        "Tell me what the camera did during this {view}.",
        "Look at how the room shifts between the frames. What camera motion explains it?",
        "What kind of camera motion do these two frames show?",
        "Starting from the first frame, what did the camera do to get the second?",
        "Can you tell what the camera did between the two shots?",
        "Work out the camera's motion from the earlier frame to the later one.",
        "Suppose you filmed these two frames. What did you do with the camera?",
        "Quick question: what's the camera done between frames one and two?",
        "I took two photos of a room, one after the other. What did my camera do in between?",
        "A robot saw the first frame and then the second. What did its camera do?",
    ),
    novel=(
        "Name the maneuver that the camera made between this pair of stills.",
        "Before and after: what became of the camera?",
        "My roommate shot this {view}. What was done with the camera as it ran?",
        "Deduce the camera's action from the way the opening frame gives way to the closing one.",
        "Which camerawork accounts for the difference between the former view and the latter?",
    ),
)
