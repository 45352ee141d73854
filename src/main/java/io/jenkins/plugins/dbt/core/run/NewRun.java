package io.jenkins.plugins.dbt.core.run;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.command.Window;
import java.util.Map;

/** A run that is about to enter the ledger. */
public record NewRun(
        long jobId,
        RunTrigger trigger,
        @CheckForNull String triggeredBy,
        @CheckForNull Window window,
        @CheckForNull Long planId,
        @CheckForNull String command,
        @CheckForNull Long rerunOf,
        @CheckForNull Long backfillId,
        @CheckForNull String commit,
        Map<String, String> parameters) {

    public NewRun {
        parameters = Map.copyOf(parameters);
    }

    /** A run of the job as it is configured now, on its current code. */
    public static NewRun of(JobEntry job, RunTrigger trigger, @CheckForNull String by, @CheckForNull Window window) {
        return new NewRun(job.id(), trigger, by, window, job.planId(), job.command(), null, null, null, Map.of());
    }

    public NewRun withPlan(long id, Plan plan) {
        return new NewRun(
                jobId, trigger, triggeredBy, window, id, plan.summary(), rerunOf, backfillId, commit, parameters);
    }

    public NewRun withParameters(Map<String, String> values) {
        return new NewRun(jobId, trigger, triggeredBy, window, planId, command, rerunOf, backfillId, commit, values);
    }

    public NewRun repeating(long runId) {
        return new NewRun(jobId, trigger, triggeredBy, window, planId, command, runId, backfillId, commit, parameters);
    }

    public NewRun inBackfill(long id) {
        return new NewRun(jobId, trigger, triggeredBy, window, planId, command, rerunOf, id, commit, parameters);
    }
}
