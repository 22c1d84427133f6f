"""Settings, logs and the operator's commands."""
