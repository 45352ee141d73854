package io.jenkins.plugins.dbt.core.invocation;

import static org.assertj.core.api.Assertions.assertThat;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.process.Patience;
import io.jenkins.plugins.dbt.core.process.StopMode;
import io.jenkins.plugins.dbt.testing.LocalHost;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A workspace on this machine, with the project {@code shop} in it and the means to invoke dbt there. */
final class Bench {
    private static final Duration LIMIT = Duration.ofMinutes(3);

    final Path project;
    final Path scratch;
    final Map<String, String> env = new HashMap<>();
    final List<String> secrets = new ArrayList<>();

    Host host = new LocalHost();
    String executable = "dbt";
    Patience patience = Patience.DEFAULT;

    @CheckForNull
    String profilesDir;

    /** The observer of the latest invocation. */
    Witness seen = new Witness();

    /** An invocation on a thread of its own. */
    record Running(Thread thread, FutureTask<InvocationResult> task, Witness seen) {
        InvocationResult result() throws InterruptedException, ExecutionException, TimeoutException {
            return task.get(LIMIT.toSeconds(), TimeUnit.SECONDS);
        }

        void stop(StopMode mode) {
            seen.stopMode.set(mode);
            thread.interrupt();
        }

        void awaitConsole(String text) throws InterruptedException {
            await(() -> seen.console().contains(text) || task.isDone());
            assertThat(seen.console()).contains(text);
        }
    }

    private Bench(Path root, Map<String, String> files) throws IOException {
        project = RealDbt.project(root.resolve("my job $HOME"), files);
        scratch = root.resolve("my job@tmp");
    }

    static Bench real(Path root, Map<String, String> files) throws IOException {
        Bench bench = new Bench(root, files);
        bench.env.putAll(RealDbt.env());
        return bench;
    }

    /** With a shell script in the place of dbt, for what dbt cannot be made to do. */
    static Bench scripted(Path root, String script) throws IOException {
        Bench bench = new Bench(root, Map.of());
        bench.useScript(script);
        return bench;
    }

    void useScript(String script) throws IOException {
        executable = "./script-" + UUID.randomUUID();
        writeProgram(executable, script);
    }

    void writeProgram(String name, String script) throws IOException {
        Path file = Files.writeString(project.resolve(name), "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    /** Puts words before every command that is launched, as a decorated launcher does. */
    void decorate(String... prefix) {
        host = new LocalHost() {
            @Override
            public Started launch(List<String> argv, Map<String, String> variables, String directory)
                    throws IOException {
                return super.launch(
                        Stream.concat(Stream.of(prefix), argv.stream()).toList(), variables, directory);
            }
        };
    }

    /** Launches as an agent does that was started with {@code &}. */
    void ignoreSigint() {
        decorate("sh", "-c", "trap '' INT; exec \"$@\"", "sh");
    }

    void write(String file, String text) throws IOException {
        RealDbt.write(project, Map.of(file, text));
    }

    InvocationResult invoke(String line) throws IOException {
        return invoke(Request.of(DbtCommand.parse(line)));
    }

    InvocationResult invoke(Request request) throws IOException {
        return invoker().invoke(request);
    }

    Running start(String line) {
        return start(line, 0);
    }

    Running start(String line, int lane) {
        Invoker invoker = invoker();
        FutureTask<InvocationResult> task =
                new FutureTask<>(() -> invoker.invoke(new Request(DbtCommand.parse(line), null, false, null, lane)));
        Thread thread = new Thread(task);
        thread.start();
        return new Running(thread, task, seen);
    }

    List<String> query(String sql) {
        return RealDbt.query(project.resolve("shop.duckdb"), sql);
    }

    /** The names of the files under the scratch folder, but for what is meant to be kept between runs. */
    List<String> scratchFiles() throws IOException {
        try (Stream<Path> files = Files.walk(scratch)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> file.toFile().getName())
                    .filter(name -> !name.matches("manifest-\\w+\\.index|survey-3.json|unknown-flag|parsed-\\w+"))
                    .toList();
        }
    }

    /** Each node as its name and status. */
    static List<String> statuses(InvocationResult result) {
        return result.nodes().stream()
                .map(node -> node.name() + " " + node.status())
                .toList();
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(LIMIT);
            Thread.sleep(100);
        }
    }

    Invoker invoker() {
        Witness next = new Witness();
        next.knownGraphs.addAll(seen.knownGraphs);
        seen = next;
        Workspace workspace =
                new Workspace(project.toString(), profilesDir, scratch.toString(), executable, env, secrets);
        return new Invoker(host, workspace, seen, patience);
    }
}
