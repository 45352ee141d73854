package io.jenkins.plugins.dbt.core.invocation;

import static java.nio.charset.StandardCharsets.UTF_8;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import io.jenkins.plugins.dbt.core.process.StopMode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.GZIPInputStream;

/** An observer that remembers all it is told, for other threads to look at. */
final class Witness implements Observer {
    final List<String> calls = new CopyOnWriteArrayList<>();
    final List<NodeResult> changes = new CopyOnWriteArrayList<>();
    final Set<String> knownGraphs = ConcurrentHashMap.newKeySet();
    final AtomicReference<Integer> totalNodes = new AtomicReference<>();
    final AtomicReference<String> invocationId = new AtomicReference<>();
    final AtomicReference<StopMode> stopMode = new AtomicReference<>(StopMode.GRACEFUL);

    private final StringBuffer console = new StringBuffer();
    private final Map<String, ByteArrayOutputStream> artifacts = new ConcurrentHashMap<>();

    @Override
    public void started() {
        calls.add("started");
    }

    @Override
    public void console(String text) {
        console.append(text);
    }

    @Override
    public void progress(List<NodeResult> changed, @CheckForNull Integer total, @CheckForNull Long peakMemoryBytes) {
        changes.addAll(changed);
        totalNodes.set(total);
    }

    @Override
    public void finished() {
        calls.add("finished");
    }

    @Override
    public void identified(String dbtInvocationId) {
        invocationId.set(dbtInvocationId);
    }

    @Override
    public boolean knowsGraph(String hash) {
        return knownGraphs.contains(hash);
    }

    @Override
    public OutputStream artifact(String name) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        artifacts.put(name, out);
        return out;
    }

    @Override
    public StopMode stopMode() {
        return stopMode.get();
    }

    String console() {
        return console.toString();
    }

    String artifactText(String name) throws IOException {
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(artifacts.get(name).toByteArray()))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    boolean sawRunning(String id) {
        return changes.stream().anyMatch(node -> node.id().equals(id) && node.outcome() == Outcome.RUNNING);
    }
}
