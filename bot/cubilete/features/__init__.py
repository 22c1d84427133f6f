"""A folder for each feature, with its commands, buttons, actions and cards."""
