package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.alert.Alert;
import io.jenkins.plugins.dbt.core.alert.AlertHost;
import io.jenkins.plugins.dbt.core.alert.Audience;
import io.jenkins.plugins.dbt.core.alert.Impact;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.ledger.TriggerTable;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import java.util.List;

/** Tells of polls that keep failing, since their job would otherwise just stop running. One thread at a time may call. */
final class PollJudge {
    private static final Alert.Kind KIND = Alert.Kind.POLL_FAILED;

    private final Engine engine;
    private final Ledger ledger;
    private final AlertHost host;
    private final Announcer announcer;

    PollJudge(Engine engine, AlertHost host, Announcer announcer) {
        this.engine = engine;
        this.host = host;
        this.announcer = announcer;
        ledger = engine.ledger();
    }

    void judgeDue() {
        for (long jobId : ledger.alerts().jobsWithUnjudgedPolls()) {
            engine.alerts().runLogged(() -> {
                JobEntry job = ledger.jobs().get(jobId);
                if (job.deleted()) {
                    ledger.alerts().setPollJudged(jobId);
                } else {
                    host.audience(job).ifPresent(audience -> judge(job, audience));
                }
            });
        }
    }

    private void judge(JobEntry job, Audience audience) {
        TriggerTable.State state = ledger.triggers().state(job.id());
        String error = state.pollError();
        Alert alert = error == null
                ? announcer.word(
                        Alert.Kind.POLL_RECOVERED,
                        job,
                        null,
                        null,
                        Texts.text("engine.alert.pollRecovered"),
                        Impact.NONE)
                : announcer.word(
                        KIND,
                        job,
                        null,
                        null,
                        Texts.text("engine.alert.pollFailed", error),
                        announcer.impact(job, List.of()));
        ledger.change(() -> {
            // A poll that has ended meanwhile leaves the job for the next tick.
            if (!state.equals(ledger.triggers().state(job.id()))) {
                return;
            }
            if (error != null) {
                announcer.tell(job, audience, alert, KIND.word());
            } else if (ledger.outbox().forget(job.id(), List.of(KIND))) {
                announcer.tell(job, audience, alert, alert.id());
            }
            ledger.alerts().setPollJudged(job.id());
        });
    }
}
