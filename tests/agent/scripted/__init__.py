"""A scripted model, which knows three tasks and sees only what an OpenAI server is sent."""
