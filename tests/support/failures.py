"""Looking at the exceptions that a server has contained."""


def failures_counted(metrics, source):
    return metrics.registry.get_sample_value("samedeal_failures_total", {"source": source}) or 0


def take_logged(caplog):
    """Returns the errors logged so far, which then no longer fail the test."""
    errors = [record.getMessage() for record in caplog.records if record.levelname == "ERROR"]
    caplog.clear()
    return errors
