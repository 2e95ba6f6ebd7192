"""The Samedeal server: authoritative solitaire races over websockets."""
