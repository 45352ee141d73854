package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.overview.Lineages;
import io.jenkins.plugins.dbt.core.overview.NodeResults;
import io.jenkins.plugins.dbt.core.sharing.Admission;
import io.jenkins.plugins.dbt.core.sharing.QueueLine;
import io.jenkins.plugins.dbt.core.sharing.SharedModels;
import io.jenkins.plugins.dbt.core.work.DatabaseFiles;
import io.jenkins.plugins.dbt.core.work.InvocationRecorder;
import io.jenkins.plugins.dbt.core.work.RunInvoker;
import io.jenkins.plugins.dbt.core.work.RunRecorder;
import io.jenkins.plugins.dbt.core.work.TestRecorder;
import java.time.Clock;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Wires the parts of the engine to one ledger. */
public final class Engine {
    private final Ledger ledger;
    private final Clock clock;
    private final Builds builds;
    private final Dispatcher dispatcher;
    private final Scheduler scheduler;
    private final RunStopper stopper;
    private final Lineages lineages;
    private final NodeResults nodeResults;
    private final SharedModels sharedModels;
    private final QueueLine line;
    private final Releases releases;
    private final Audiences audiences;
    private final Polls polls;
    private final Alerts alerts;
    private final Admission admission = new Admission();
    private final DatabaseFiles databaseFiles = new DatabaseFiles();

    /**
     * Takes over a ledger that nothing else is using, so any invocation that it shows as running was cut off.
     *
     * @param thread runs one task at a time
     */
    public Engine(Ledger ledger, Builds builds, Clock clock, Executor thread) {
        this.ledger = ledger;
        this.clock = clock;
        this.builds = builds;
        sharedModels = new SharedModels(ledger);
        line = new QueueLine(admission, sharedModels, clock);
        TestRecorder.abandonAll(ledger, clock);
        dispatcher = new Dispatcher(ledger, builds, clock, thread);
        scheduler = new Scheduler(ledger, clock, dispatcher);
        stopper = new RunStopper(ledger, clock, dispatcher, scheduler);
        lineages = new Lineages(ledger);
        nodeResults = new NodeResults(ledger);
        releases = new Releases(ledger, clock, dispatcher, lineages);
        audiences = new Audiences(ledger, lineages);
        polls = new Polls(ledger, clock, thread, releases);
        alerts = new Alerts(this);
        ledger.change(() -> ledger.invocations().running().forEach(invocation -> {
            InvocationRecorder.abandon(ledger, invocation, InvocationResult.Status.STOPPED, null);
            stopper.noteShutdown(invocation.runId());
        }));
    }

    /** Does whatever is due. Call it on the engine's thread, each second. */
    public void tick() {
        try {
            scheduler.advanceDueJobs();
            releases.releaseDue();
            stopper.stopOverdueRuns();
            dispatcher.dispatch();
            polls.startDue();
        } finally {
            alerts.tick();
        }
    }

    public Ledger ledger() {
        return ledger;
    }

    public Clock clock() {
        return clock;
    }

    public Admission admission() {
        return admission;
    }

    public Alerts alerts() {
        return alerts;
    }

    public DatabaseFiles databaseFiles() {
        return databaseFiles;
    }

    public QueueLine line() {
        return line;
    }

    public SharedModels sharedModels() {
        return sharedModels;
    }

    /** Records a new Save &amp; Test of a project, in place of its last. */
    public TestRecorder openTest(long projectId, String person) {
        return TestRecorder.open(ledger, clock, projectId, person);
    }

    public JobRegistry jobs() {
        return new JobRegistry(ledger, clock, scheduler, releases);
    }

    public Releases releases() {
        return releases;
    }

    public Audiences audiences() {
        return audiences;
    }

    public EventIntake events() {
        return new EventIntake(ledger, clock, audiences, releases);
    }

    public Polls polls() {
        return polls;
    }

    public Chains chains() {
        return new Chains(ledger);
    }

    public RunLifecycle lifecycle() {
        return new RunLifecycle(ledger, clock, dispatcher, releases, audiences);
    }

    public RunStarter starter() {
        return new RunStarter(ledger, clock, dispatcher);
    }

    public RunStopper stopper() {
        return stopper;
    }

    public Backfiller backfiller() {
        return new Backfiller(ledger, clock, dispatcher, scheduler);
    }

    public Lineages lineages() {
        return lineages;
    }

    public NodeResults nodeResults() {
        return nodeResults;
    }

    public Retention retention() {
        return new Retention(ledger, clock, builds);
    }

    /** Adds to a run that has started what a dbt that something else ran has left. */
    public RunRecorder recorder(long runId, Host host, Consumer<String> console) {
        return new RunRecorder(ledger, clock, runId, host, console);
    }

    /** Runs dbt for a run that has started, and writes what dbt says to the console. */
    public RunInvoker invoker(long runId, Host host, Consumer<String> console) {
        return new RunInvoker(ledger, clock, sharedModels, databaseFiles, runId, host, console);
    }
}
