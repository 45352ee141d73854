package io.jenkins.plugins.dbt.job;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import edu.umd.cs.findbugs.annotations.NonNull;
import hudson.AbortException;
import hudson.EnvVars;
import hudson.FilePath;
import hudson.Util;
import hudson.model.Build;
import hudson.model.BuildListener;
import hudson.model.Result;
import hudson.model.TaskListener;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.core.host.Masker;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.service.BuildWatcher;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.RunAction;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Set;

/** A build of a dbt job. Whatever ends it before dbt has a say is noted as the error of its run. */
public final class DbtBuild extends Build<DbtJob, DbtBuild> {

    /** The one that was checked out, so that an edit cannot give one repository's code another's credentials. */
    @CheckForNull
    private transient Connection checkedOut;

    public DbtBuild(DbtJob job) throws IOException {
        super(job);
    }

    public DbtBuild(DbtJob job, File folder) throws IOException {
        super(job, folder);
    }

    Connection connection() {
        return Objects.requireNonNullElseGet(checkedOut, getProject()::connectionInUse);
    }

    @Override
    public void run() {
        execute(new Execution());
    }

    /** Uses the commit that the run demands, or else the one that the connection names. */
    void checkOut(TaskListener listener) throws IOException, InterruptedException {
        long runId = BuildWatcher.runOf(this);
        try {
            String problem = getProject().getProblem();
            FilePath workspace = getWorkspace();
            if (problem != null || workspace == null) {
                throw new AbortException(problem == null ? Messages.DbtBuild_NoWorkspace() : problem);
            }
            Ledger ledger = DbtService.engine().ledger();
            checkedOut = getProject().connectionInUse();
            String demanded = ledger.find().existing(runId).commit();
            connection()
                    .fill(this, workspace, demanded, getEnvironment(listener), listener)
                    .ifPresent(commit -> {
                        ledger.runs().setCommit(runId, commit);
                        getEnvironments().add(hudson.model.Environment.create(new EnvVars("GIT_COMMIT", commit)));
                    });
        } catch (IOException e) {
            explainFailure(e);
            throw e;
        }
    }

    private void explainFailure(Exception cause) {
        String message = cause instanceof AbortException || cause.getClass() == IOException.class
                ? cause.getMessage()
                : cause.toString();
        Masker masker = new Masker(BuildContext.secrets(this, new EnvVars(), Set.of()));
        RunAction.claimedBy(this)
                .ifPresent(runId ->
                        DbtService.engine().lifecycle().explainFailure(runId, masker.mask(Util.fixNull(message))));
    }

    private final class Execution extends BuildExecution {
        @Override
        protected Result doRun(@NonNull BuildListener listener) throws Exception {
            // dbt writes UTF-8 whatever the agent's locale is, and ASCII, the usual default there, is a part of it.
            charset = StandardCharsets.UTF_8.name();
            try {
                return super.doRun(listener);
            } catch (IOException | RuntimeException e) {
                explainFailure(e);
                throw e;
            }
        }
    }
}
