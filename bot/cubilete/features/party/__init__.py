"""`/party`: every character on one card."""
