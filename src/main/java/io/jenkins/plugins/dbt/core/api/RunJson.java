package io.jenkins.plugins.dbt.core.api;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.engine.Refusals;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A run as the list shows it.
 *
 * @param refusals for each action that the viewer cannot take, the reason
 */
record RunJson(
        long id,
        String job,
        @CheckForNull String jobUrl,
        RunStatus status,
        @CheckForNull String reason,
        @CheckForNull Instant scheduledFor,
        @CheckForNull Instant queuedAt,
        @CheckForNull Instant startedAt,
        @CheckForNull Instant finishedAt,
        @CheckForNull Long durationMs,
        @CheckForNull Instant dbtSince,
        @CheckForNull Long peakMemoryBytes,
        @CheckForNull Long rowsAffected,
        int warnings,
        RunTrigger trigger,
        @CheckForNull String triggeredBy,
        @CheckForNull Long rerunOf,
        @CheckForNull Long backfill,
        @CheckForNull String command,
        @CheckForNull String commit,
        @CheckForNull String error,
        boolean stopping,
        Map<String, String> refusals) {

    static List<RunJson> of(Call call, List<Run> runs) {
        Map<Long, Optional<Run>> fronts = new HashMap<>();
        Map<Long, Optional<String>> urls = new HashMap<>();
        List<RunJson> all = new ArrayList<>();
        for (Run run : runs) {
            JobEntry job = call.job(run.jobId());
            Optional<String> url =
                    urls.computeIfAbsent(job.id(), id -> call.site().jobUrl(job));
            Optional<String> reason =
                    switch (run.status()) {
                        case QUEUED -> Optional.of(whyQueued(call, run, fronts));
                        case RUNNING ->
                            call.engine().admission().obstacleOf(run.id()).or(() -> Optional.ofNullable(run.reason()));
                        default -> Optional.ofNullable(run.reason());
                    };
            all.add(of(run, job, url.orElse(null), reason.orElse(null), refusals(call, run, job)));
        }
        return all;
    }

    private static RunJson of(
            Run run,
            JobEntry job,
            @CheckForNull String url,
            @CheckForNull String reason,
            Map<String, String> refusals) {
        return new RunJson(
                run.id(),
                job.name(),
                url,
                run.status(),
                reason,
                run.slot(),
                run.queuedAt(),
                run.startedAt(),
                run.finishedAt(),
                run.dbtMs(),
                run.dbtSince(),
                run.peakMemoryBytes(),
                run.rowsAffected(),
                run.warnings(),
                run.trigger(),
                run.triggeredBy(),
                run.rerunOf(),
                run.backfillId(),
                run.command(),
                run.commit(),
                run.error(),
                run.stop() != null && !run.status().isFinished(),
                refusals);
    }

    private static String whyQueued(Call call, Run run, Map<Long, Optional<Run>> fronts) {
        Optional<String> why = run.handed()
                ? call.site().whyWaiting(call.job(run.jobId()), run)
                : fronts.computeIfAbsent(run.jobId(), call.ledger().find()::front)
                        .filter(front -> front.id() != run.id())
                        .map(front -> Texts.text("api.run.behindAnother", front.id()));
        return why.orElseGet(() -> Texts.text("api.run.aboutToStart"));
    }

    private static Map<String, String> refusals(Call call, Run run, JobEntry job) {
        Map<String, String> refusals = new LinkedHashMap<>();
        Refusals.ofCancel(run)
                .or(() -> call.lacks(Viewer.Right.CANCEL, job))
                .ifPresent(why -> refusals.put("cancel", why));
        Refusals.ofSkip(run).or(() -> call.lacks(Viewer.Right.CANCEL, job)).ifPresent(why -> refusals.put("skip", why));
        Refusals.ofRerun(run, job, call.now())
                .or(() -> call.lacks(Viewer.Right.BUILD, job))
                .ifPresent(why -> refusals.put("rerun", why));
        Refusals.ofRetry(run, job, call.now())
                .or(() -> call.lacks(Viewer.Right.BUILD, job))
                .ifPresent(why -> refusals.put("retry", why));
        return refusals;
    }
}
