"""One folder for each feature. `mounted.py` lists the features that the server has."""
