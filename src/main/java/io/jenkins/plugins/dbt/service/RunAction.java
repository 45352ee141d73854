package io.jenkins.plugins.dbt.service;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import edu.umd.cs.findbugs.annotations.NonNull;
import hudson.EnvVars;
import hudson.Util;
import hudson.model.Action;
import hudson.model.EnvironmentContributingAction;
import hudson.model.Queue;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.engine.BuildEnd;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.NewRun;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunStatus;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.core.sharing.Footprint;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import jenkins.model.Jenkins;
import org.kohsuke.stapler.export.Exported;
import org.kohsuke.stapler.export.ExportedBean;

/** Ties a queue item, and then its build, to a run. */
@ExportedBean
public final class RunAction implements Queue.QueueAction, EnvironmentContributingAction {
    public static final String ICON = "symbol-layers-outline plugin-ionicons-api";

    private final long runId;

    /** Whether Jenkins queued the build by itself, and not the plugin. */
    private final boolean adopted;

    /** The slot's variables. Null until the build has claimed the run. */
    @CheckForNull
    private volatile TreeMap<String, String> variables;

    // What a restored ledger recovers the run from. Null in builds that are older than snapshots.
    @CheckForNull
    private volatile RunTrigger trigger;

    @CheckForNull
    private volatile String triggeredBy;

    @CheckForNull
    private volatile RunStatus status;

    @CheckForNull
    private volatile String error;

    @CheckForNull
    private volatile String commit;

    /** Under the queue's lock, where it spares a look at the ledger on each pass. */
    @CheckForNull
    private transient Supplier<Optional<Footprint>> expectation;

    /** False once the action has been read from disk. */
    private transient volatile boolean claimedSinceStart;

    RunAction(long runId, boolean adopted) {
        this.runId = runId;
        this.adopted = adopted;
    }

    static Optional<RunAction> on(hudson.model.Actionable itemOrBuild) {
        // Unlike getAction, this asks no other plugin for transient actions, which matters under the queue's lock.
        @SuppressWarnings("deprecation")
        List<Action> stored = itemOrBuild.getActions();
        return Util.filter(stored, RunAction.class).stream().findFirst();
    }

    /** The run that the build carries out. */
    public static Optional<Long> claimedBy(hudson.model.Run<?, ?> build) {
        return on(build).filter(RunAction::isClaimed).map(RunAction::getRunId);
    }

    public long getRunId() {
        return runId;
    }

    Optional<Footprint> expectedFootprint() {
        if (expectation == null) {
            expectation = DbtService.engine().sharedModels().expectation(runId);
        }
        return expectation.get();
    }

    boolean isAdopted() {
        return adopted;
    }

    public boolean isClaimed() {
        return variables != null;
    }

    boolean isClaimedSinceStart() {
        return claimedSinceStart;
    }

    void claim(Run run) {
        claimedSinceStart = true;
        variables = new TreeMap<>(run.window().map(Window::variables).orElse(Map.of()));
        trigger = run.trigger();
        triggeredBy = run.triggeredBy();
    }

    void noteEnd(Run run) {
        status = run.status();
        error = run.error();
        commit = run.commit();
    }

    /** The run as the build claimed it, but with the job's present plan. */
    Optional<NewRun> runOf(JobEntry job) {
        Window window = time("DBT_SLOT_END")
                .map(end -> new Window(time("DBT_SLOT_START").orElse(null), end))
                .orElse(null);
        return Optional.ofNullable(trigger)
                .map(cause -> new NewRun(
                        job.id(),
                        cause,
                        triggeredBy,
                        window,
                        job.planId(),
                        job.command(),
                        null,
                        null,
                        commit,
                        Map.of()));
    }

    private Optional<Instant> time(String variable) {
        return Optional.ofNullable(variables).map(all -> all.get(variable)).map(Instant::parse);
    }

    Optional<BuildEnd> end() {
        return Optional.ofNullable(status).map(last -> new BuildEnd(last, error));
    }

    /** The run as {@code api/json} shows it, or null once retention has removed it or while the ledger is out of use. */
    @Exported(name = "dbtRun", visibility = 2)
    @CheckForNull
    public Map<String, Object> getSummary() {
        if (DbtService.get().failure().isPresent()) {
            return null;
        }
        return DbtService.engine()
                .ledger()
                .find()
                .run(runId)
                .filter(run -> isClaimed())
                .map(RunAction::summary)
                .orElse(null);
    }

    private static Map<String, Object> summary(Run run) {
        Map<String, Object> summary = new LinkedHashMap<>();
        summary.put("id", run.id());
        summary.put("url", urlOf(run.id()));
        summary.put("status", run.status().word());
        summary.put("trigger", run.trigger().word());
        summary.put("scheduledFor", Objects.toString(run.slot(), null));
        summary.put("durationMs", run.dbtMs());
        summary.put("peakMemoryBytes", run.peakMemoryBytes());
        summary.put("rowsAffected", run.rowsAffected());
        summary.put("commit", run.commit());
        summary.put("error", run.error());
        return summary;
    }

    /** The address of a run's page, which is relative if Jenkins does not know its own. */
    public static String urlOf(long runId) {
        return Util.fixNull(Jenkins.get().getRootUrl()) + pathOf(runId);
    }

    private static String pathOf(long runId) {
        return "dbt/runs/" + runId;
    }

    /** Keeps the queue from merging different runs. Builds that Jenkins asks for still merge with each other. */
    @Override
    public boolean shouldSchedule(List<Action> actions) {
        List<RunAction> others = Util.filter(actions, RunAction.class);
        return others.isEmpty() ? !adopted : others.stream().noneMatch(other -> other.runId == runId);
    }

    @Override
    public void buildEnvironment(@NonNull hudson.model.Run<?, ?> build, @NonNull EnvVars env) {
        Optional.ofNullable(variables).ifPresent(env::putAll);
    }

    @Override
    public String getIconFileName() {
        return isClaimed() ? ICON : null;
    }

    @Override
    public String getDisplayName() {
        return Messages.RunAction_DisplayName(Long.toString(runId));
    }

    @Override
    public String getUrlName() {
        return "/" + pathOf(runId);
    }
}
