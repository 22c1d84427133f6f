"""`/turns`, `/attack` and `/condition`."""
