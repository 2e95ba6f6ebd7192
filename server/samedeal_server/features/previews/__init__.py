"""What a link shows when it is pasted into a chat."""
