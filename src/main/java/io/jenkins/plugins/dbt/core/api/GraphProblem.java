package io.jenkins.plugins.dbt.core.api;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.engine.Lineages.Origin;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import java.util.Optional;

/**
 * Why a lineage is not the newest there could be.
 *
 * @param run the run that this is about, unless it is about Save &amp; Test
 * @param cause as dbt or the manifest's reader gave it
 */
record GraphProblem(
        String message,
        @CheckForNull String cause,
        @CheckForNull Long run) {

    static Optional<GraphProblem> of(Subject subject) {
        Call call = subject.call();
        Run run = subject.run();
        JobEntry job = subject.job();
        Optional<Origin> origin = Optional.ofNullable(subject.origin());
        if (run != null) {
            return Optional.of(run)
                    .filter(it -> it.dbtMs() != null
                            && it.status().isFinished()
                            && Subject.graphOf(call, it).isEmpty())
                    .map(GraphProblem::unreadable);
        }
        if (job == null) {
            return ofTest(subject.project());
        }
        Optional<Run> newer = call.ledger()
                .lineage()
                .lastAttempt(job.id())
                .filter(last ->
                        origin.map(Origin::run).filter(id -> id == last.id()).isEmpty());
        return newer.flatMap(last -> ofNewerRun(call, last, origin))
                .or(() -> origin.map(Origin::run).isEmpty() ? ofTest(subject.project()) : Optional.empty());
    }

    private static Optional<GraphProblem> ofNewerRun(Call call, Run run, Optional<Origin> origin) {
        Optional<String> hash = Subject.graphOf(call, run);
        if (hash.isEmpty()) {
            return Optional.of(unreadable(run));
        }
        String message = "Run #%d failed on a changed project. This is the graph of the last success.";
        return run.status() == RunStatus.FAILED && !hash.equals(origin.map(Origin::hash))
                ? Optional.of(new GraphProblem(message.formatted(run.id()), null, run.id()))
                : Optional.empty();
    }

    private static GraphProblem unreadable(Run run) {
        return new GraphProblem(
                "Run #%d left no manifest that could be read.".formatted(run.id()),
                run.error() == null ? "Its log says why." : run.error(),
                run.id());
    }

    private static Optional<GraphProblem> ofTest(@CheckForNull ProjectEntry project) {
        return Optional.ofNullable(project)
                .map(ProjectEntry::graphProblem)
                .map(cause ->
                        new GraphProblem("The last Save & Test left no manifest that could be read.", cause, null));
    }
}
