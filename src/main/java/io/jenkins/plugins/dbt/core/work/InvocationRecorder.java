package io.jenkins.plugins.dbt.core.work;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Totals;
import io.jenkins.plugins.dbt.core.harvest.StoredManifest;
import io.jenkins.plugins.dbt.core.host.Breakdown;
import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Invoker;
import io.jenkins.plugins.dbt.core.invocation.Observer;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.core.process.MemoryProfile;
import io.jenkins.plugins.dbt.core.process.StopMode;
import io.jenkins.plugins.dbt.core.run.Invocation;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.Stop;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Writes one invocation to the ledger as it goes. */
public final class InvocationRecorder implements Observer {
    private final Ledger ledger;
    private final Clock clock;
    private final Invocation invocation;
    private final Consumer<String> console;

    private final Map<String, NodeResult> nodes = new HashMap<>();
    private Consumer<List<String>> onLeftOut = ids -> {};

    public InvocationRecorder(Ledger ledger, Clock clock, Invocation invocation, Consumer<String> console) {
        this.ledger = ledger;
        this.clock = clock;
        this.invocation = invocation;
        this.console = console;
    }

    /** Closes an invocation that will give no result, with the nodes that it had reported. */
    public static void abandon(
            Ledger ledger, Invocation invocation, InvocationResult.Status status, @CheckForNull String error) {
        List<NodeResult> nodes = ledger.invocations().nodes(invocation.id()).stream()
                .map(NodeResult::abandoned)
                .toList();
        InvocationResult result = new InvocationResult(
                status, null, error, nodes, true, null, null, MemoryProfile.EMPTY, null, null, List.of());
        change(ledger, invocation, () -> ledger.invocations().close(invocation.id(), result));
    }

    /** Does nothing once the invocation is closed, as it is when its build ended before it. */
    private static void change(Ledger ledger, Invocation invocation, Runnable update) {
        ledger.change(() -> {
            if (ledger.invocations().isRunning(invocation.id())) {
                update.run();
                ledger.runs().summarize(invocation.runId(), ledger.invocations().of(invocation.runId()));
            }
        });
    }

    /** What to have dbt do. */
    @FunctionalInterface
    interface Call {
        InvocationResult make(Invoker invoker) throws IOException;
    }

    /** Makes the call, and closes the invocation however that ends. */
    InvocationResult record(Host host, Workspace workspace, Call call) throws IOException {
        try {
            InvocationResult result = call.make(new Invoker(host, workspace, this));
            close(result);
            return result;
        } catch (IOException e) {
            String error = workspace.masker().mask(Breakdown.describe(e));
            abandon(ledger, invocation, InvocationResult.Status.FAILED, error);
            throw new IOException(error, e);
        }
    }

    @Override
    public void started() {
        change(ledger, invocation, () -> ledger.invocations().setStarted(invocation.id(), clock.instant()));
    }

    void onLeftOut(Consumer<List<String>> reader) {
        onLeftOut = reader;
    }

    @Override
    public void leftOut(List<String> ids) {
        ledger.invocations().setLeftOut(invocation.id(), ids);
        onLeftOut.accept(ids);
    }

    @Override
    public void console(String text) {
        console.accept(text);
    }

    @Override
    public void progress(List<NodeResult> changed, @CheckForNull Integer totalNodes, @CheckForNull Long peak) {
        changed.forEach(node -> nodes.put(node.id(), node));
        Totals totals = Totals.of(nodes.values());
        change(ledger, invocation, () -> {
            ledger.invocations().setHeard(invocation.id(), clock.instant());
            ledger.invocations().progress(invocation.id(), changed, totals, totalNodes, peak);
        });
    }

    @Override
    public void finished() {
        change(ledger, invocation, () -> ledger.invocations().setFinished(invocation.id(), clock.instant()));
    }

    @Override
    public void identified(String dbtInvocationId) {
        ledger.invocations().setDbtInvocationId(invocation.id(), dbtInvocationId);
    }

    /** Links a known graph at once, so that retention cannot remove it before the result is stored. */
    @Override
    public boolean knowsGraph(String hash) {
        return ledger.transaction(() -> {
            boolean known = ledger.graphs().has(hash);
            if (known) {
                ledger.invocations().setGraph(invocation.id(), hash);
            }
            return known;
        });
    }

    @Override
    public OutputStream artifact(String name) throws IOException {
        return ledger.artifacts().write(invocation, name);
    }

    @Override
    public StoredManifest.Place place() {
        return new StoredManifest.Place(invocation.runId(), invocation.number());
    }

    /** The host names the run, and must learn nothing of another job's. */
    @Override
    public boolean holdsManifest(StoredManifest base) throws IOException {
        long jobId = ledger.find().existing(invocation.runId()).jobId();
        return ledger.find()
                        .run(base.place().runId())
                        .filter(run -> run.jobId() == jobId)
                        .isPresent()
                && ledger.artifacts().linkBase(invocation, base);
    }

    @Override
    public OutputStream manifestDifference() throws IOException {
        return ledger.artifacts().writeDifference(invocation);
    }

    @Override
    public StopMode stopMode() {
        return ledger.find()
                .run(invocation.runId())
                .map(Run::stop)
                .map(Stop::mode)
                .orElse(StopMode.GRACEFUL);
    }

    public void close(InvocationResult result) {
        change(ledger, invocation, () -> {
            Graph graph = result.graph();
            if (graph != null) {
                String hash = graph.hash();
                ledger.graphs().add(hash, graph);
                ledger.invocations().setGraph(invocation.id(), hash);
            }
            ledger.invocations().close(invocation.id(), result);
        });
    }
}
