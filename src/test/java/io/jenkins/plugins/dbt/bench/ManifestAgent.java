package io.jenkins.plugins.dbt.bench;

import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.harvest.StoredManifest;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Invoker;
import io.jenkins.plugins.dbt.core.invocation.Observer;
import io.jenkins.plugins.dbt.core.invocation.Request;
import io.jenkins.plugins.dbt.testing.LocalHost;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The JVM of {@link ManifestBench}. It invokes a dbt that only leaves a given manifest, and times the host's tasks. */
final class ManifestAgent extends LocalHost {
    private final Map<String, Double> msByTask = new ConcurrentHashMap<>();
    private final Map<String, Double> cpuMsByTask = new ConcurrentHashMap<>();
    private final AtomicLong sent = new AtomicLong();

    record Figures(double readMs, double readCpuMs, double packMs, double graphMs, long bytes) {}

    /** A controller that has all that it was sent. */
    private record Controller(Set<String> graphs) implements Observer {
        @Override
        public boolean knowsGraph(String hash) {
            return !graphs.add(hash);
        }

        @Override
        public StoredManifest.Place place() {
            return new StoredManifest.Place(1, 1);
        }

        @Override
        public boolean holdsManifest(StoredManifest base) {
            return true;
        }
    }

    /** Takes a project, a secret and manifests, and prints a line of figures for each manifest. */
    public static void main(String[] arguments) throws IOException {
        Path project = Path.of(arguments[0]);
        Path dbt = Files.writeString(project.resolve("dbt"), "#!/bin/sh\ncp \"$MANIFEST\" target/manifest.json\n");
        Files.setPosixFilePermissions(dbt, PosixFilePermissions.fromString("rwx------"));
        String scratch = Files.createTempDirectory(project, "scratch").toString();
        Controller controller = new Controller(new HashSet<>());
        for (String manifest : List.of(arguments).subList(2, arguments.length)) {
            Workspace workspace = new Workspace(
                    arguments[0], null, scratch, dbt.toString(), Map.of("MANIFEST", manifest), List.of(arguments[1]));
            System.out.println(Json.MAPPER.writeValueAsString(new ManifestAgent().measure(workspace, controller)));
        }
    }

    private Figures measure(Workspace workspace, Controller controller) throws IOException {
        InvocationResult result =
                new Invoker(this, workspace, controller).invoke(Request.of(DbtCommand.parse("parse")));
        if (result.graphHash() == null) {
            throw new IOException("The manifest was not read: " + result.error());
        }
        return new Figures(
                msByTask.get("Collect"),
                cpuMsByTask.get("Collect"),
                msByTask.get("PackManifest"),
                msByTask.getOrDefault("ReadGraph", 0.0),
                sent.get());
    }

    /** Results are not serialized, which would count the controller's copy against the agent's heap. */
    @Override
    public <T extends Serializable> T call(HostTask<T> task) throws IOException, InterruptedException {
        long start = System.nanoTime();
        long used = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        T result = task.run();
        cpuMsByTask.put(
                task.getClass().getSimpleName(),
                (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - used) / 1e6);
        msByTask.merge(task.getClass().getSimpleName(), (System.nanoTime() - start) / 1e6, Double::sum);
        return result;
    }

    @Override
    public void copy(String file, OutputStream out) throws IOException {
        sent.addAndGet(Files.copy(Path.of(file), out));
    }
}
