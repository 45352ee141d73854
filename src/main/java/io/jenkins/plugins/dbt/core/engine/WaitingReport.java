package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.ledger.TriggerTable;
import io.jenkins.plugins.dbt.core.ledger.TriggerTable.Arrival;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.core.schedule.AfterJobs;
import io.jenkins.plugins.dbt.core.schedule.DataSchedule;
import io.jenkins.plugins.dbt.core.schedule.Durations;
import io.jenkins.plugins.dbt.core.schedule.Integrated;
import io.jenkins.plugins.dbt.core.schedule.TableReading;
import io.jenkins.plugins.dbt.core.schedule.WaitFor;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts a job's {@link Readiness} into words. */
record WaitingReport(Ledger ledger, JobEntry job, Readiness readiness, Instant now) {

    Waiting write() {
        TriggerTable.State state = ledger.triggers().state(job.id());
        Map<String, TableReading> marks = ledger.triggers().marks(job.id());
        List<Waiting.Item> items = readiness.awaited().entrySet().stream()
                .map(entry -> new Waiting.Item(
                        entry.getKey(),
                        entry.getValue().map(Arrival::last).orElse(null),
                        Optional.ofNullable(marks.get(entry.getKey()))
                                .map(TableReading::newest)
                                .orElse(null)))
                .toList();
        Waiting.Poll poll = state.pollAt() == null
                ? null
                : new Waiting.Poll(
                        state.polledAt(), job.whyHalted().isEmpty() ? state.pollAt() : null, state.failingSince());
        Optional<String> problem = Optional.ofNullable(state.pollError())
                .map(error -> Texts.text("engine.waiting.pollFailed", error))
                .or(() -> poll == null ? whyUnreachable() : Optional.empty());
        return new Waiting(
                summary(), readiness.isDue(now) ? null : readiness.dueAt(), items, poll, problem.orElse(null));
    }

    private String summary() {
        if (readiness.isDue(now)) {
            return ledger.find()
                    .unfinishedRelease(job.id())
                    .map(run -> Texts.text("engine.waiting.onceMore", run.id()))
                    .orElse(Texts.text("engine.waiting.aboutToRun"));
        }
        DataSchedule schedule = job.scheduled(DataSchedule.class).orElseThrow();
        List<String> missing = readiness.missing();
        boolean some = !readiness.come().isEmpty();
        if (schedule instanceof Integrated integrated) {
            if (readiness.awaited().isEmpty()) {
                return Texts.text("engine.waiting.connectorsUnknown");
            }
            return some && (missing.isEmpty() || integrated.waitFor() == WaitFor.ANY)
                    ? Texts.text("engine.waiting.quietPeriod", Durations.format(integrated.quietPeriod()))
                    : Texts.text("engine.waiting.sync", integrated.waitFor().join(missing));
        }
        if (schedule instanceof AfterJobs chain) {
            return missing.isEmpty()
                    ? Texts.text("engine.waiting.latestSlot", WaitFor.ALL.join(chain.jobs()))
                    : Texts.text("engine.waiting.success", chain.waitFor().join(missing));
        }
        return some
                ? Texts.text("engine.waiting.poll")
                : Texts.text("engine.waiting.newRows", WaitFor.ANY.join(missing));
    }

    private Optional<String> whyUnreachable() {
        if (readiness.trigger() == RunTrigger.UPSTREAM) {
            return readiness.missing().stream()
                    .filter(name -> new Chains(ledger).resolve(name, job.name()).isEmpty())
                    .findFirst()
                    .map(name -> Texts.text("engine.waiting.noSuchJob", name));
        }
        if (ledger.projects().ofJob(job.id()).isEmpty()) {
            return Optional.of(Texts.text("engine.waiting.noProject"));
        }
        return readiness.awaited().isEmpty() ? Optional.of(Texts.text("engine.waiting.noConnector")) : Optional.empty();
    }
}
