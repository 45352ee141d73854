package io.jenkins.plugins.dbt.service;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.Extension;
import hudson.ExtensionList;
import hudson.init.InitMilestone;
import hudson.init.Initializer;
import hudson.init.Terminator;
import hudson.security.ACL;
import hudson.security.ACLContext;
import io.jenkins.plugins.dbt.core.engine.Engine;
import io.jenkins.plugins.dbt.core.engine.Ticker;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.ledger.LedgerException;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import jenkins.model.Jenkins;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Owns the ledger and the engine for the life of this Jenkins. */
@Extension
@Restricted(NoExternalUse.class)
public final class DbtService {
    private static final Logger LOGGER = Logger.getLogger(DbtService.class.getName());

    /** dbt's 30 s to cancel its queries, and time to record what it did. */
    private static final Duration SHUTDOWN_WAIT = Duration.ofSeconds(40);

    private static volatile Clock clock = Clock.systemUTC();

    private enum Phase {
        LOADING,
        READY,
        SHUTTING_DOWN
    }

    private final Ticker ticker = new Ticker(clock);
    private final Reconciler reconciler = new Reconciler();
    private final Sessions sessions = new Sessions();
    private final Orphans orphans = new Orphans();
    private volatile Phase phase = Phase.LOADING;

    /** On SIGTERM the web server stops first, and takes WebSocket agents with it, before Jenkins says a word. */
    private final Thread onSignal = new Thread(this::shutDown, "dbt shutdown");

    @CheckForNull
    private Engine engine;

    @CheckForNull
    private LedgerException failure;

    public static DbtService get() {
        return ExtensionList.lookupSingleton(DbtService.class);
    }

    /** For tests, which move the time instead of waiting for it. Takes effect when Jenkins next starts. */
    public static void useClock(Clock replacement) {
        clock = replacement;
    }

    /**
     * Opens the ledger at the first call.
     *
     * @throws LedgerException at every call if that failed
     */
    public static Engine engine() {
        return get().open();
    }

    private synchronized Engine open() {
        if (engine == null && failure == null) {
            try {
                Ledger ledger = Ledger.open(Jenkins.get().getRootDir().toPath().resolve("dbt"));
                engine = new Engine(ledger, new JenkinsBuilds(), clock, this::onEngineThread);
                engine.admission().setLimit(DbtSettings.get().getMaxConcurrentRuns());
            } catch (LedgerException e) {
                LOGGER.log(Level.SEVERE, "No dbt job can run until the ledger is repaired", e);
                failure = e;
            }
        }
        if (engine == null) {
            throw new LedgerException(Objects.requireNonNull(failure).getMessage());
        }
        return engine;
    }

    /** Why the scheduler could not start. */
    public synchronized Optional<String> failure() {
        return Optional.ofNullable(failure).map(LedgerException::getMessage);
    }

    /** Whether the ledger and Jenkins have been compared since the start, and builds may begin. */
    boolean isReady() {
        return phase == Phase.READY;
    }

    public boolean isShuttingDown() {
        return phase == Phase.SHUTTING_DOWN;
    }

    Sessions sessions() {
        return sessions;
    }

    Orphans orphans() {
        return orphans;
    }

    private void onEngineThread(Runnable task) {
        ticker.execute(() -> asSystem(task));
    }

    private static void asSystem(Runnable task) {
        ACLContext system = ACL.as2(ACL.SYSTEM2);
        try (system) {
            task.run();
        }
    }

    void reconcileSoon() {
        onEngineThread(() -> reconciler.reconcile(false));
    }

    /** Covers a plugin that is installed into a running Jenkins, which never tells it that jobs have been loaded. */
    @Initializer(after = InitMilestone.JOB_CONFIG_ADAPTED)
    public static void startInRunningJenkins() {
        if (Jenkins.get().getInitLevel() == InitMilestone.COMPLETED) {
            get().start();
        }
    }

    /** Call it once all jobs and the queue are loaded. */
    void start() {
        if (phase != Phase.LOADING) {
            return;
        }
        try {
            Engine opened = open();
            asSystem(() -> reconciler.reconcile(true));
            phase = Phase.READY;
            Runtime.getRuntime().addShutdownHook(onSignal);
            ticker.start(() -> asSystem(opened::tick));
            Jenkins.get().getQueue().scheduleMaintenance();
        } catch (RuntimeException e) {
            LOGGER.log(Level.SEVERE, "The dbt scheduler has not started", e);
            fail(e);
        }
    }

    private synchronized void fail(RuntimeException cause) {
        if (failure == null) {
            failure = new LedgerException(cause instanceof LedgerException ? cause.getMessage() : cause.toString());
        }
    }

    /** Stops every dbt process gracefully while the agents are still connected. */
    void shutDown() {
        phase = Phase.SHUTTING_DOWN;
        ticker.close();
        sessions.stopAll(SHUTDOWN_WAIT);
    }

    /** A build that ends after this leaves its run to the reconciler of the next start. */
    @Terminator
    public static void closeLedger() {
        get().close();
    }

    private synchronized void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        } catch (IllegalStateException alreadyRun) {
            LOGGER.log(Level.FINE, "The JVM is shutting down", alreadyRun);
        }
        ticker.close();
        if (engine != null) {
            engine.ledger().close();
        }
    }
}
