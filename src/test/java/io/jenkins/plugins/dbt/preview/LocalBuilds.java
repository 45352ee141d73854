package io.jenkins.plugins.dbt.preview;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.api.Site;
import io.jenkins.plugins.dbt.core.engine.BuildEnd;
import io.jenkins.plugins.dbt.core.engine.Builds;
import io.jenkins.plugins.dbt.core.engine.Engine;
import io.jenkins.plugins.dbt.core.engine.RunLifecycle;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.testing.LocalHost;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Runs builds on this machine, one at a time, since the jobs share a project folder and its DuckDB file. */
final class LocalBuilds implements Builds, Site, AutoCloseable {
    private final Path home;
    private final Workspace workspace;
    private final Supplier<Engine> engine;
    private final ExecutorService executor = Executors.newSingleThreadExecutor();
    private final Map<Long, Thread> running = new ConcurrentHashMap<>();

    LocalBuilds(Path home, Path project, Supplier<Engine> engine) {
        this.home = home;
        this.engine = engine;
        workspace = new Workspace(
                project.toString(),
                null,
                home.resolve("scratch").toString(),
                RealDbt.executable(),
                RealDbt.env(),
                List.of());
    }

    @Override
    public Map<Long, String> submit(Map<Run, JobEntry> runs) {
        runs.keySet().forEach(run -> executor.execute(() -> build(run.id())));
        return Map.of();
    }

    private void build(long runId) {
        RunLifecycle lifecycle = engine.get().lifecycle();
        running.put(runId, Thread.currentThread());
        try {
            if (lifecycle.start(
                    runId,
                    Math.toIntExact(runId),
                    Map.of(),
                    engine.get().clock().instant())) {
                try (PrintStream log = new PrintStream(logOf(runId).toFile(), StandardCharsets.UTF_8)) {
                    engine.get()
                            .invoker(runId, new LocalHost(), log::print)
                            .runPlan(workspace, UnaryOperator.identity(), "", 0);
                }
                lifecycle.finish(runId, BuildEnd.SUCCESS);
            }
        } catch (IOException | BadInputException e) {
            lifecycle.finish(runId, BuildEnd.failed(e.toString()));
        } finally {
            running.remove(runId);
        }
    }

    /** A withdrawn run cannot be claimed, so its task does nothing. */
    @Override
    public void withdraw(Run run) {}

    @Override
    public void interrupt(JobEntry job, Run run) {
        Optional.ofNullable(running.get(run.id())).ifPresent(Thread::interrupt);
    }

    @Override
    public boolean discard(JobEntry job, Run run) throws IOException {
        Files.deleteIfExists(logOf(run.id()));
        return true;
    }

    @Override
    public Optional<String> jobUrl(JobEntry job) {
        return Optional.of("dbt/?job=" + URLEncoder.encode(job.name(), StandardCharsets.UTF_8));
    }

    @Override
    public Optional<String> buildUrl(JobEntry job, Run run) {
        return Optional.empty();
    }

    @Override
    public Optional<String> whyWaiting(JobEntry job, Run run) {
        return Optional.of("Waiting for the preview host's one executor.");
    }

    @Override
    public Optional<Log> log(JobEntry job, Run run) {
        return Optional.of(logOf(run.id()))
                .filter(Files::exists)
                .map(file -> new FileLog(file, run.status().isFinished()));
    }

    private Path logOf(long runId) {
        return home.resolve("run-" + runId + ".log");
    }

    private record FileLog(Path file, boolean isComplete) implements Log {
        @Override
        public long length() {
            return file.toFile().length();
        }

        @Override
        public byte[] read(long start, int count) throws IOException {
            try (InputStream in = Files.newInputStream(file)) {
                in.skipNBytes(start);
                return in.readNBytes(count);
            }
        }

        @Override
        public String plain(String lines) {
            return lines;
        }
    }

    @Override
    public void close() {
        running.keySet().forEach(engine.get().stopper()::noteShutdown);
        executor.shutdownNow();
        try {
            if (!executor.awaitTermination(40, TimeUnit.SECONDS)) {
                throw new IllegalStateException("dbt has not stopped");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
