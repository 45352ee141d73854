package io.jenkins.plugins.dbt.core.api;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.overview.Lineages.Origin;
import io.jenkins.plugins.dbt.core.run.Invocation;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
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
                    .flatMap(it -> unreadable(call, it));
        }
        Optional<Run> newer = call.ledger()
                .lineage()
                .lastAttempt(job == null ? subject.jobIds() : List.of(job.id()))
                .filter(last -> origin.map(it -> isNewer(last, it)).orElse(true));
        boolean fromTest = job == null || origin.map(Origin::run).isEmpty();
        return newer.flatMap(last -> ofNewerRun(call, last, origin))
                .or(() -> fromTest ? ofTest(call, subject.project()) : Optional.empty());
    }

    private static boolean isNewer(Run run, Origin origin) {
        Instant slot = run.slot();
        Instant at = origin.at();
        return !Objects.equals(origin.run(), run.id()) && (at == null || slot != null && !slot.isBefore(at));
    }

    private static Optional<GraphProblem> ofNewerRun(Call call, Run run, Optional<Origin> origin) {
        Optional<String> hash = Subject.graphOf(call, run);
        if (hash.isEmpty()) {
            return unreadable(call, run);
        }
        return run.status() == RunStatus.FAILED && !hash.equals(origin.map(Origin::hash))
                ? Optional.of(new GraphProblem(Texts.text("api.graph.outdated", run.id()), null, run.id()))
                : Optional.empty();
    }

    /** Commands such as {@code deps} and {@code debug} write no manifest, and none is missed after them. */
    private static Optional<GraphProblem> unreadable(Call call, Run run) {
        if (run.status() == RunStatus.SUCCESS
                && call.ledger().invocations().of(run.id()).all().stream().noneMatch(Invocation::built)) {
            return Optional.empty();
        }
        return Optional.of(new GraphProblem(
                Texts.text("api.graph.noManifestFromRun", run.id()),
                run.error() == null ? Texts.text("api.graph.seeLog") : run.error(),
                run.id()));
    }

    /** What a test found is for those who may run one. */
    private static Optional<GraphProblem> ofTest(Call call, @CheckForNull ProjectEntry project) {
        return Optional.ofNullable(project)
                .filter(it -> it.graphProblem() != null)
                .map(it -> new GraphProblem(
                        Texts.text("api.graph.noManifestFromTest"),
                        call.lacks(Viewer.Right.CONFIGURE, it).isEmpty() ? it.graphProblem() : null,
                        null));
    }
}
