package io.jenkins.plugins.dbt.core.invocation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.core.process.ControlFolder;
import io.jenkins.plugins.dbt.core.process.Patience;
import io.jenkins.plugins.dbt.core.process.StopMode;
import io.jenkins.plugins.dbt.testing.LocalHost;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Process control, with scripts that misbehave in ways that dbt does not. */
@Tag("slow")
class SupervisionTest {
    private static final String POLITE = """
            trap 'echo interrupted; sleep 1; touch cleaned-up; exit 0' INT
            echo ready
            while :; do sleep 0.1; done""";
    private static final String STUBBORN = """
            trap '' INT TERM
            sh -c 'echo $$ >>pids; sleep 300 & echo $! >>pids; echo ready; wait' &
            echo $$ >>pids
            wait""";

    @TempDir
    Path root;

    @Test
    void isStoppedEvenIfTheProcessExitsWithZero() throws Exception {
        Bench bench = Bench.scripted(root, POLITE);
        bench.ignoreSigint();

        InvocationResult result = stopWhenReady(bench);

        assertThat(result.status()).isEqualTo(Status.STOPPED);
        assertThat(result.exitCode()).isZero();
        assertThat(bench.project.resolve("cleaned-up")).exists();
    }

    @Test
    void waitsForAChildThatOutlivesItsWrapper() throws Exception {
        Bench bench = Bench.scripted(root, POLITE);
        bench.useScript(bench.executable + "\necho not reached");

        assertThat(stopWhenReady(bench).status()).isEqualTo(Status.STOPPED);
        assertThat(bench.project.resolve("cleaned-up")).exists();
    }

    @Test
    void leavesNoProcessOfItsOwnForJenkinsToWaitFor() throws Exception {
        Bench bench = Bench.scripted(root, "sleep 2.3");
        bench.decorate("sh", "-c", """
                "$@"
                for process in /proc/[0-9]*; do
                  [ ! "$process/cwd" -ef . ] || cat "$process/comm"
                done >"$0/left"
                """, root.toString());

        bench.invoke("run");

        assertThat(root.resolve("left")).hasContent("sh");
    }

    @Test
    void resetsSigintWithPythonWhereEnvCannot() throws Exception {
        Bench bench = Bench.scripted(root, POLITE);
        bench.writeProgram("../env", "exit 1");
        bench.env.put("PATH", root + File.pathSeparator + RealDbt.env().get("PATH"));
        bench.ignoreSigint();

        assertThat(stopWhenReady(bench).exitCode()).isZero();
        assertThat(bench.project.resolve("cleaned-up")).exists();
    }

    @Test
    void stopsAndMeasuresChildrenInAnotherPidNamespace() throws Exception {
        Bench bench = Bench.scripted(root, """
                hold='import time; held = b"x" * (100 << 20); time.sleep(3)'
                python -c "$hold" & python -c "$hold"; wait
                """ + POLITE);
        bench.env.putAll(RealDbt.env());
        isolate(bench);

        InvocationResult result = stopWhenReady(bench);

        assertThat(bench.project.resolve("cleaned-up")).exists();
        assertThat(result.peakMemoryBytes()).isBetween(200L << 20, 300L << 20);
    }

    @Test
    void saysOutOfMemoryWhenTheControlGroupCountsAKill() throws Exception {
        Bench bench = Bench.scripted(root, "echo oom_kill 1 >\"$EVENTS\"; kill -9 $$");
        isolate(bench, "sh", "-ec", """
                mount -t tmpfs none /sys/fs/cgroup
                group=/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup)
                mkdir -p "$group"
                export EVENTS="$group/memory.events"
                echo oom_kill 0 >"$EVENTS"
                exec "$@"
                """, "sh");

        assertThat(bench.invoke("run").error()).startsWith("dbt ran out of memory");
    }

    @Test
    void killsATreeThatIgnoresSigintAfterTheGracePeriod() throws Exception {
        Bench bench = Bench.scripted(root, STUBBORN);
        bench.patience = new Patience(Duration.ofSeconds(1), Patience.DEFAULT.lease());

        InvocationResult result = stopWhenReady(bench);

        assertThat(result.status()).isEqualTo(Status.STOPPED);
        assertThat(result.exitCode()).isEqualTo(137);
        assertThat(result.error()).isNull();
        awaitDeath(bench);
    }

    @Test
    void escalatesToAKillOnASecondInterrupt() throws Exception {
        Bench bench = Bench.scripted(root, "trap 'echo not now' INT\necho ready\nwhile :; do sleep 0.1; done");
        bench.patience = new Patience(Duration.ofHours(1), Patience.DEFAULT.lease());
        Bench.Running running = bench.start("run");
        running.awaitConsole("ready");

        running.stop(StopMode.GRACEFUL);
        running.awaitConsole("not now");
        running.stop(StopMode.KILL);

        assertThat(running.result().exitCode()).isEqualTo(137);
    }

    @Test
    void launchesNothingIfTheStopCameFirst() throws IOException {
        Bench bench = Bench.scripted(root, "touch launched");
        Thread.currentThread().interrupt();

        InvocationResult result = bench.invoke("run");

        assertThat(Thread.interrupted()).isFalse();
        assertThat(result.status()).isEqualTo(Status.STOPPED);
        assertThat(bench.seen.calls).isEmpty();
        assertThat(bench.project.resolve("launched")).doesNotExist();
    }

    @Test
    void endsByItselfAndRemovesItsLogsWhenTheLeaseRunsOut() throws Exception {
        Bench bench = Bench.scripted(root, STUBBORN);
        bench.patience = new Patience(Duration.ofSeconds(1), Duration.ofSeconds(5));

        loseHostWhenReady(bench);

        awaitDeath(bench);
        ControlFolder control =
                ControlFolder.in(bench.scratch.resolve("lane-0")).get(0);
        Bench.await(() -> control.has("ended"));
        assertThat(bench.scratchFiles()).doesNotContain("console", "dbt.log", "command.sh");
    }

    @Test
    void stopsAnOrphanBeforeStartingInItsLane() throws Exception {
        Bench bench = Bench.scripted(root, POLITE);
        bench.patience = new Patience(Patience.DEFAULT.grace(), Duration.ofMinutes(5));
        loseHostWhenReady(bench);
        bench.useScript("test -e cleaned-up");

        assertThat(bench.invoke("run").status()).isEqualTo(Status.SUCCESS);
        assertThat(bench.scratchFiles()).isEmpty();
    }

    @Test
    void namesWhatIsMissing() throws IOException {
        Bench bench = Bench.scripted(root, "exit 0");
        bench.executable = "no-such-dbt";
        assertThat(bench.invoke("run").error()).startsWith("dbt was not found").contains("no-such-dbt", "PATH");

        Files.delete(bench.project.resolve("dbt_project.yml"));
        assertThat(bench.invoke("run").error()).startsWith("There is no dbt_project.yml in " + bench.project);
    }

    @Test
    void leavesTheEnvironmentAloneAndPassesOnAnyOutput() throws IOException {
        Bench bench = Bench.scripted(root, "printf '\\033[31m%s\\033[0m\\n\\377\\nlast' \"$tree$grace$value\"; exit 3");
        bench.env.putAll(Map.of("tree", "$a", "grace", "`b`", "value", "'c"));

        InvocationResult result = bench.invoke("run");

        assertThat(bench.seen.console()).isEqualTo("$a`b`'c\n\uFFFD\nlast\n");
        assertThat(result.error()).startsWith("dbt ended with exit code 3.").endsWith("last");
    }

    /** Launches with process ids and mounts of its own, as in a container. */
    private static void isolate(Bench bench, String... inside) throws IOException, InterruptedException {
        String unshare = "unshare --user --map-root-user --pid --fork --mount-proc";
        Process probe = new ProcessBuilder("sh", "-c", unshare + " true").start();
        assumeTrue(probe.waitFor() == 0, "This system does not let users make namespaces");
        bench.decorate(
                Stream.concat(Stream.of(unshare.split(" ")), Stream.of(inside)).toArray(String[]::new));
    }

    private static InvocationResult stopWhenReady(Bench bench) throws Exception {
        Bench.Running running = bench.start("run");
        running.awaitConsole("ready");
        running.stop(StopMode.GRACEFUL);
        return running.result();
    }

    private static void loseHostWhenReady(Bench bench) throws InterruptedException {
        AtomicBoolean lost = new AtomicBoolean();
        bench.host = new LocalHost() {
            @Override
            public <T extends Serializable> T call(HostTask<T> task) throws IOException, InterruptedException {
                if (lost.get()) {
                    throw new IOException("The channel is closed");
                }
                return super.call(task);
            }
        };
        Bench.Running running = bench.start("run");
        running.awaitConsole("ready");
        lost.set(true);
        assertThatThrownBy(running::result)
                .cause()
                .isInstanceOf(IOException.class)
                .hasMessage("The channel is closed");
        bench.host = new LocalHost();
    }

    /** A process that nobody has reaped yet is listed, but has no command any more. */
    private static void awaitDeath(Bench bench) throws IOException, InterruptedException {
        List<String> pids = Files.readAllLines(bench.project.resolve("pids"));
        assertThat(pids).hasSize(3);
        Bench.await(() -> pids.stream()
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                .noneMatch(process -> process.info().command().isPresent()));
    }
}
