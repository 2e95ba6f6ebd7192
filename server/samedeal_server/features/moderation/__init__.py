"""What moderators, the operator and clubs' organisers can do, and undo."""
