package io.jenkins.plugins.dbt.step;

import hudson.AbortException;
import hudson.Util;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.service.BuildWatcher;
import io.jenkins.plugins.dbt.service.DbtService;
import java.io.IOException;

/** What a step does for the run of its build. */
@FunctionalInterface
interface RunWork<T> {
    T perform(long runId) throws IOException, InterruptedException;

    /** Gives the build a run if it has none. A refusal is masked, and is the run's error if the build ends in it. */
    static <T> T at(Place place, RunWork<T> work) throws IOException, InterruptedException {
        long runId = BuildWatcher.runOf(place.context().build());
        try {
            return work.perform(runId);
        } catch (BadInputException | AbortException e) {
            String message = place.context().masker().mask(Util.fixNull(e.getMessage()));
            // A failed invocation has the better cause, as when dbtRecord finds no results after a parse error.
            if (DbtService.engine().ledger().invocations().of(runId).failure().isEmpty()) {
                DbtService.engine().lifecycle().explainFailure(runId, message);
            }
            throw new AbortException(message);
        }
    }
}
