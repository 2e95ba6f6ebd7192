"""What dailies and club events share: one deal, a window of time and one attempt each."""
