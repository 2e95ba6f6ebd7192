"""One folder for each feature. `app.py` lists the features that the server mounts."""
