package io.jenkins.plugins.dbt.core.process;

import io.jenkins.plugins.dbt.core.command.ShellWords;
import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.core.host.HostTask;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/**
 * The folder of one invocation on its host, through which it talks with supervise.sh. The script describes the files.
 * Every method touches the disk, so only a {@link HostTask} calls them.
 */
public record ControlFolder(String path) implements Serializable {
    public static final String SCRIPT = "supervise.sh";
    public static final String CONSOLE = "console";
    static final String EVENTS = "dbt.log";
    static final String SAMPLES = "samples";
    public static final String PID = "pid";
    static final String OUT_OF_MEMORY = "oom";
    static final String ABANDONED = "abandoned";

    private static final String LEASE = "lease";
    private static final String ENDED = "ended";
    private static final String PREFIX = "invocation-";
    private static final Duration TICK = Duration.ofMillis(250);

    /** A watcher that has written no sample for this long is dead. */
    private static final Duration SILENCE = Duration.ofSeconds(3);

    /** The same, where a mistake costs more than the wait: on a busy machine the watcher can be late. */
    private static final Duration LONG_SILENCE = Duration.ofSeconds(15);

    /** With less room than this, a write has most likely just failed. */
    private static final long LEAST_ROOM = 256 << 10;

    public static ControlFolder create(Path lane) throws IOException {
        ControlFolder folder = new ControlFolder(Files.createDirectories(lane.resolve(PREFIX + UUID.randomUUID()))
                .toString());
        folder.renewLease();
        return folder;
    }

    public static List<ControlFolder> in(Path lane) throws IOException {
        return Folders.list(lane, PREFIX).stream()
                .map(folder -> new ControlFolder(folder.toString()))
                .toList();
    }

    public Path file(String name) {
        return Path.of(path, name);
    }

    public boolean has(String name) {
        return Files.exists(file(name));
    }

    public void mark(String name) throws IOException {
        Files.writeString(file(name), "");
    }

    /** Clears away the process before, and writes the scripts for the next one. */
    public void stage(String directory, List<String> argv, Patience patience) throws IOException {
        for (String name :
                List.of(CONSOLE, EVENTS, SAMPLES, PID, OUT_OF_MEMORY, ABANDONED, ENDED, "exited", "stop", "kill")) {
            Files.deleteIfExists(file(name));
        }
        renewLease();
        try (InputStream script = ControlFolder.class.getResourceAsStream(SCRIPT)) {
            Files.copy(script, file(SCRIPT), StandardCopyOption.REPLACE_EXISTING);
        }
        Files.writeString(
                file("command.sh"),
                String.join(
                        " ",
                        "set --",
                        Long.toString(patience.grace().dividedBy(TICK)),
                        Long.toString(patience.lease().dividedBy(TICK)),
                        ShellWords.quote("./" + Folders.relative(Path.of(path), Path.of(directory))),
                        ShellWords.join(argv) + "\n"));
    }

    public void renewLease() throws IOException {
        Files.writeString(file(LEASE), System.nanoTime() + "\n");
    }

    /** Whether a controller has looked after this invocation lately. */
    public boolean isLeased(Duration lease) {
        return file(LEASE).toFile().lastModified() > System.currentTimeMillis() - lease.toMillis();
    }

    public boolean isDiskFull() throws IOException {
        return Files.getFileStore(Path.of(path)).getUsableSpace() < LEAST_ROOM;
    }

    void requestStop(StopMode mode) throws IOException {
        mark("stop");
        if (mode == StopMode.KILL) {
            mark("kill");
        }
    }

    /** Ends the process if there still is one, waits for that, and removes the folder with the secrets in its logs. */
    public void close() throws IOException, InterruptedException {
        if (has(SCRIPT) && !has(ENDED)) {
            requestStop(StopMode.GRACEFUL);
            // The watcher kills after its grace period. One that takes twice as long has met an unkillable process.
            awaitWatcher(SILENCE, Patience.DEFAULT.grace().multipliedBy(2));
        }
        Folders.delete(Path.of(path));
    }

    /**
     * Waits until the process has ended. Jenkins interrupts this when the agent loses the controller, and dbt is then
     * stopped at once, gracefully, instead of when its lease runs out.
     */
    public void standBy() throws IOException {
        try {
            awaitWatcher(LONG_SILENCE, Duration.ofNanos(Long.MAX_VALUE));
        } catch (InterruptedException e) {
            mark(ABANDONED);
            mark("stop");
        }
    }

    private void awaitWatcher(Duration silence, Duration most) throws InterruptedException {
        long start = System.nanoTime();
        long heard = start;
        long samples = -1;
        while (!has(ENDED) && System.nanoTime() - start < most.toNanos()) {
            long length = file(SAMPLES).toFile().length();
            if (length != samples) {
                samples = length;
                heard = System.nanoTime();
            } else if (System.nanoTime() - heard > silence.toNanos()) {
                return;
            }
            // Each look costs processor time, and each pause delays the end of the step.
            Thread.sleep(System.nanoTime() - start < SILENCE.toNanos() ? 20 : 100);
        }
    }
}
