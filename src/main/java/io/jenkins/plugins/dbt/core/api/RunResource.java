package io.jenkins.plugins.dbt.core.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.alert.Delivery;
import io.jenkins.plugins.dbt.core.artifact.Totals;
import io.jenkins.plugins.dbt.core.run.Change;
import io.jenkins.plugins.dbt.core.run.Deed;
import io.jenkins.plugins.dbt.core.run.Invocation;
import io.jenkins.plugins.dbt.core.run.Invocations;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunDetails;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code GET runs/ID}, and a run's artifacts. */
final class RunResource {
    static final List<Route> ROUTES = List.of(
            Route.get(Route.RUN, RunResource::run),
            Route.live(Route.RUN + "/artifacts/(\\d{1,9})/([^/]+)", RunResource::artifact));

    private static final int RUNS_IN_ESTIMATE = 5;

    record Details(
            @JsonUnwrapped RunJson run,
            @CheckForNull Instant slotStart,
            @CheckForNull String buildUrl,
            @CheckForNull Integer buildNumber,
            @CheckForNull String agent,
            @CheckForNull Long timeoutMinutes,
            Totals counts,
            Phases phases,
            @CheckForNull Progress progress,
            List<InvocationJson> invocations,
            @CheckForNull List<Change> changes,
            List<Deed> history,
            List<Delivery> alerts,
            @CheckForNull Instant retryAt) {}

    /** A phase that has not begun is null, and one that is going counts up to now. */
    record Phases(
            @CheckForNull Long waitingMs,
            @CheckForNull Long preparingMs,
            @CheckForNull Long dbtMs) {}

    record Progress(
            int done,
            @CheckForNull Integer total,
            @CheckForNull Instant estimatedEnd) {}

    record InvocationJson(
            int number,
            String command,
            Invocation.Status status,
            @CheckForNull Instant startedAt,
            @CheckForNull Instant finishedAt,
            @CheckForNull Integer exitCode,
            @CheckForNull String dbtVersion,
            @CheckForNull String error,
            boolean built,
            @CheckForNull Long peakMemoryBytes,
            List<List<Long>> memory,
            List<String> artifacts) {

        static InvocationJson of(Invocation one) {
            return new InvocationJson(
                    one.number(),
                    one.command(),
                    one.status(),
                    one.startedAt(),
                    one.finishedAt(),
                    one.exitCode(),
                    one.dbtVersion(),
                    one.error(),
                    one.built(),
                    one.peakMemoryBytes(),
                    one.memory().points().stream()
                            .map(point -> List.of(point.offsetMs(), point.bytes()))
                            .toList(),
                    one.artifacts());
        }
    }

    private RunResource() {}

    static Details run(Call call) {
        Run run = call.run();
        JobEntry job = call.job(run.jobId());
        RunDetails details = call.ledger().find().details(run.id());
        Invocations invocations = call.ledger().invocations().of(run.id());
        return new Details(
                RunJson.of(call, List.of(run)).get(0),
                run.slotStart(),
                call.site().buildUrl(job, run).orElse(null),
                run.buildNumber(),
                details.agent(),
                timeoutMinutes(job),
                invocations.totals(),
                phases(run, invocations, call.now()),
                run.status() == RunStatus.RUNNING ? progress(call, run, invocations) : null,
                invocations.all().stream().map(InvocationJson::of).toList(),
                details.changes(),
                call.ledger().deeds().of(run.id()),
                call.ledger().outbox().of(run.id()),
                call.engine().alerts().retryAt(run).orElse(null));
    }

    /** Rounded up. */
    @CheckForNull
    static Long timeoutMinutes(JobEntry job) {
        return Optional.ofNullable(job.timeout())
                .map(timeout -> timeout.plusSeconds(59).toMinutes())
                .orElse(null);
    }

    private static Phases phases(Run run, Invocations invocations, Instant now) {
        Instant end = Objects.requireNonNullElse(run.finishedAt(), now);
        Instant firstDbt = invocations.all().stream()
                .map(Invocation::startedAt)
                .filter(Objects::nonNull)
                .min(Instant::compareTo)
                .orElse(end);
        Long dbtMs = Stream.of(run.dbtMs(), between(run.dbtSince(), end))
                .filter(Objects::nonNull)
                .reduce(Long::sum)
                .orElse(null);
        return new Phases(
                between(run.queuedAt(), Objects.requireNonNullElse(run.startedAt(), end)),
                between(run.startedAt(), firstDbt),
                dbtMs);
    }

    @CheckForNull
    private static Long between(@CheckForNull Instant start, Instant end) {
        return start == null ? null : Math.max(0, Duration.between(start, end).toMillis());
    }

    /** Counts the nodes of the invocations that are running. Hooks are not among dbt's total, hence the cap. */
    private static Progress progress(Call call, Run run, Invocations invocations) {
        int done = 0;
        Integer total = null;
        for (Invocation one : invocations.all()) {
            Integer nodes = one.totalNodes();
            if (one.status() == Invocation.Status.RUNNING && nodes != null) {
                Totals totals = one.totals();
                done += Math.min(nodes, totals.ok() + totals.warning() + totals.error() + totals.skipped());
                total = nodes + (total == null ? 0 : total);
            }
        }
        return new Progress(done, total, estimatedEnd(call, run).orElse(null));
    }

    /** From the median of the job's last successes with the same plan. A retry does only a part, so it tells nothing. */
    private static Optional<Instant> estimatedEnd(Call call, Run run) {
        List<Long> times = call.ledger().find().recentSuccesses(run.jobId(), 4 * RUNS_IN_ESTIMATE).stream()
                .filter(past -> Objects.equals(past.planId(), run.planId()) && past.trigger() != RunTrigger.RETRY)
                .limit(RUNS_IN_ESTIMATE)
                .map(past -> between(past.startedAt(), Objects.requireNonNull(past.finishedAt())))
                .filter(Objects::nonNull)
                .sorted()
                .toList();
        return Optional.ofNullable(run.startedAt())
                .filter(start -> !times.isEmpty() && run.trigger() != RunTrigger.RETRY)
                .map(start -> start.plusMillis(times.get(times.size() / 2)));
    }

    static ApiResponse artifact(Call call) throws IOException {
        Run run = call.run();
        call.require(Viewer.Right.ARTIFACTS, call.job(run.jobId()));
        int number = Integer.parseInt(call.pathPart(2));
        String name = call.pathPart(3);
        Invocation invocation = call.ledger().invocations().of(run.id()).all().stream()
                .filter(one -> one.number() == number && one.artifacts().contains(name))
                .findFirst()
                .orElseThrow(() -> new ApiException(404, Texts.text("api.notFound.artifact", number, run.id(), name)));
        if (!call.ledger().artifacts().has(invocation, name)) {
            throw new ApiException(404, Texts.text("api.notFound.deletedArtifact", name, run.id()));
        }
        return new ApiResponse(200, Map.of("Content-Disposition", "attachment; filename=\"" + name + "\""), out -> {
            try (InputStream in = call.ledger().artifacts().read(invocation, name)) {
                in.transferTo(out);
            }
        });
    }
}
