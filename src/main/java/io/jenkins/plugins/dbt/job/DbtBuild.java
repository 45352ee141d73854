package io.jenkins.plugins.dbt.job;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import edu.umd.cs.findbugs.annotations.NonNull;
import hudson.AbortException;
import hudson.EnvVars;
import hudson.FilePath;
import hudson.Util;
import hudson.model.Build;
import hudson.model.BuildListener;
import hudson.model.Computer;
import hudson.model.Result;
import hudson.model.TaskListener;
import hudson.scm.ChangeLogSet;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.agent.GitCheckout;
import io.jenkins.plugins.dbt.core.host.Masker;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.service.BuildWatcher;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.RunAction;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A build of a dbt job. Whatever ends it before dbt has a say is noted as the error of its run. */
public final class DbtBuild extends Build<DbtJob, DbtBuild> {
    private static final Logger LOGGER = Logger.getLogger(DbtBuild.class.getName());

    /** How far back to look for a build that got as far as its checkout. */
    private static final int MAX_BUILDS_BACK = 100;

    /** An agent that hangs must not keep the build from ending. */
    private static final int LISTING_SECONDS = 30;

    /** Those that the build before had not. Null if they are not known, as for a job's first build. */
    @CheckForNull
    private volatile List<CommitLog.Saved> commits;

    /** Whether it went back to an earlier run's commit, and so is no part of the job's history of changes. */
    private boolean repeatsCommit;

    @CheckForNull
    private transient Future<?> listing;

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
            repeatsCommit = demanded != null;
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

    @NonNull
    @Override
    public ChangeLogSet<? extends ChangeLogSet.Entry> getChangeSet() {
        List<CommitLog.Saved> known = commits;
        return known == null || known.isEmpty() ? super.getChangeSet() : new CommitLog(this, known);
    }

    @Override
    public boolean hasChangeSetComputed() {
        return commits != null;
    }

    /** On another thread, so that dbt does not wait for it. */
    void startListingCommits(Masker masker, TaskListener listener) {
        listing = Computer.threadPoolForRemoting.submit(() -> {
            listCommits(masker, listener);
            return null;
        });
    }

    private void listCommits(Masker masker, TaskListener listener) throws InterruptedException {
        Optional<String> own = newCommit();
        FilePath workspace = getWorkspace();
        if (own.isPresent() && workspace != null) {
            String before = Stream.iterate(getPreviousBuild(), Objects::nonNull, DbtBuild::getPreviousBuild)
                    .limit(MAX_BUILDS_BACK)
                    .map(DbtBuild::newCommit)
                    .flatMap(Optional::stream)
                    .findFirst()
                    .orElse(null);
            GitCheckout.commits(workspace, before, own.get(), listener)
                    .ifPresent(found -> commits = found.stream()
                            .map(commit -> new CommitLog.Saved(commit, masker))
                            .collect(Collectors.toCollection(ArrayList::new)));
        }
    }

    private Optional<String> newCommit() {
        return RunAction.claimedBy(this)
                .filter(any -> !repeatsCommit)
                .flatMap(DbtService.engine().ledger().find()::run)
                .map(Run::commit);
    }

    /** Publishers may use the commits. A build that failed before its step has not begun to list them. */
    private void finishListingCommits(TaskListener listener) throws InterruptedException {
        if (listing == null) {
            startListingCommits(masker(), listener);
        }
        Future<?> started = Objects.requireNonNull(listing);
        try {
            started.get(LISTING_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            started.cancel(true);
            LOGGER.log(Level.WARNING, e, () -> "Cannot list the commits of " + this);
        }
    }

    private Masker masker() {
        return new Masker(BuildContext.secrets(this, new EnvVars(), Set.of()));
    }

    private void explainFailure(Exception cause) {
        String message = cause instanceof AbortException || cause.getClass() == IOException.class
                ? cause.getMessage()
                : cause.toString();
        RunAction.claimedBy(this)
                .ifPresent(runId ->
                        DbtService.engine().lifecycle().explainFailure(runId, masker().mask(Util.fixNull(message))));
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

        @Override
        public void post2(@NonNull BuildListener listener) throws IOException, InterruptedException {
            finishListingCommits(listener);
            super.post2(listener);
        }
    }
}
