package io.jenkins.plugins.dbt.core.event;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.Worded;

/** What became of an event. */
public enum EventOutcome implements Worded {
    ACCEPTED(Texts.text("event.outcome.accepted")),
    FAILED(Texts.text("event.outcome.failed")),
    REPEAT(Texts.text("event.outcome.repeat")),
    UNKNOWN(Texts.text("event.outcome.unknown")),
    NO_ROWS(Texts.text("event.outcome.noRows")),
    TEST(Texts.text("event.outcome.test")),
    IGNORED(Texts.text("event.outcome.ignored"));

    private final String reason;

    EventOutcome(String reason) {
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }
}
