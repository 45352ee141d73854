package io.jenkins.plugins.dbt.core.engine;

import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import io.jenkins.plugins.dbt.core.invocation.Host;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Observer;
import io.jenkins.plugins.dbt.core.invocation.Recorded;
import io.jenkins.plugins.dbt.core.invocation.Recorder;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.Invocation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Makes an invocation of a run from the artifacts of a dbt that something else ran. */
public final class RunRecorder {
    private final Ledger ledger;
    private final Clock clock;
    private final long runId;
    private final Host host;
    private final Consumer<String> console;

    /** Holds the gzipped artifacts until it is known whether they are new. */
    private record Inbox(Consumer<String> notes, Map<String, ByteArrayOutputStream> artifacts) implements Observer {
        @Override
        public void console(String text) {
            notes.accept(text);
        }

        @Override
        public OutputStream artifact(String name) {
            return artifacts.computeIfAbsent(name, absent -> new ByteArrayOutputStream());
        }
    }

    RunRecorder(Ledger ledger, Clock clock, long runId, Host host, Consumer<String> console) {
        this.ledger = ledger;
        this.clock = clock;
        this.runId = runId;
        this.host = host;
        this.console = console;
    }

    /**
     * Takes the arguments of {@link Recorder#record}.
     *
     * @return empty if the run has this invocation already
     */
    public Optional<Recorded> record(String targetDir, Instant notBefore, List<String> secrets)
            throws IOException, InterruptedException {
        Inbox inbox = new Inbox(console, new HashMap<>());
        Recorded recorded = withoutKnownSources(Recorder.record(host, targetDir, notBefore, secrets, inbox));
        Optional<Invocation> invocation = ledger.transaction(() -> open(recorded));
        if (invocation.isEmpty()) {
            return Optional.empty();
        }
        InvocationRecorder recorder = new InvocationRecorder(ledger, clock, invocation.get(), console);
        for (Map.Entry<String, ByteArrayOutputStream> artifact :
                inbox.artifacts().entrySet()) {
            try (OutputStream out = recorder.artifact(artifact.getKey())) {
                artifact.getValue().writeTo(out);
            }
        }
        recorder.close(recorded.result());
        return Optional.of(recorded);
    }

    private Optional<Invocation> open(Recorded recorded) {
        String dbtId = recorded.dbtInvocationId();
        if (ledger.invocations().hasDbtInvocation(runId, dbtId)) {
            return Optional.empty();
        }
        // Artifacts tell too little of a command to take it for a second attempt, which would hide the first's failure.
        Invocation invocation = ledger.invocations().open(runId, "recorded " + dbtId, recorded.command());
        ledger.invocations().setDbtInvocationId(invocation.id(), dbtId);
        ledger.invocations().setStarted(invocation.id(), recorded.startedAt());
        ledger.invocations().setFinished(invocation.id(), recorded.finishedAt());
        return Optional.of(invocation);
    }

    /** A sources.json stays in the target folder, and so is read again beside the results of each later command. */
    private Recorded withoutKnownSources(Recorded recorded) {
        InvocationResult whole = recorded.result();
        if (whole.nodes().stream().map(RunRecorder::isSource).distinct().count() < 2) {
            return recorded;
        }
        Set<NodeResult> known = ledger.invocations().of(runId).all().stream()
                .flatMap(invocation -> ledger.invocations().nodes(invocation.id()).stream())
                .filter(RunRecorder::isSource)
                .collect(Collectors.toSet());
        List<NodeResult> nodes =
                whole.nodes().stream().filter(node -> !known.contains(node)).toList();
        boolean failed = nodes.stream().anyMatch(node -> node.outcome() == Outcome.ERROR);
        InvocationResult rest = new InvocationResult(
                failed ? InvocationResult.Status.FAILED : InvocationResult.Status.SUCCESS,
                whole.exitCode(),
                failed ? whole.error() : null,
                nodes,
                whole.built(),
                whole.dbtVersion(),
                whole.peakMemoryBytes(),
                whole.memory(),
                whole.graphHash(),
                whole.graph(),
                whole.artifacts());
        return new Recorded(
                recorded.dbtInvocationId(), recorded.command(), recorded.startedAt(), recorded.finishedAt(), rest);
    }

    private static boolean isSource(NodeResult node) {
        return node.type().equals("source");
    }
}
