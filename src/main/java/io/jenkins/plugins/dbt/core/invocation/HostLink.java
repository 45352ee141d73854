package io.jenkins.plugins.dbt.core.invocation;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.host.Breakdown;
import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.host.HostTask;
import io.jenkins.plugins.dbt.core.process.StopMode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A host as one invocation uses it. An interrupt of the invoking thread is a request to stop dbt, and must not break
 * off a call: Jenkins would answer that with SIGTERM, after which dbt's queries run on. So the calls are made on other
 * threads, and the invoking thread only waits.
 */
final class HostLink implements AutoCloseable {
    /** How long after the grace period a host that does not answer is given up. */
    private static final Duration UNRESPONSIVE = Duration.ofSeconds(60);

    private static final int SECONDS_BETWEEN_PROBES = 5;

    private record Probe() implements HostTask<Boolean> {
        @Override
        public Boolean run() {
            return true;
        }
    }

    private final Host host;
    private final Observer observer;
    private final Duration grace;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "dbt invocation");
        thread.setDaemon(true);
        return thread;
    });

    @CheckForNull
    private StopMode stop;

    private long giveUpAtNanos;

    HostLink(Host host, Observer observer, Duration grace) {
        this.host = host;
        this.observer = observer;
        this.grace = grace;
    }

    <T extends Serializable> T call(HostTask<T> task) throws IOException {
        return result(threads.submit(() -> host.call(task)));
    }

    void copy(String file, OutputStream out) throws IOException {
        result(threads.submit(() -> {
            host.copy(file, out);
            return null;
        }));
    }

    /**
     * Starts a process, and gives its future exit code.
     *
     * @param standBy returns when the process has ended. Only then is that joined, since an agent that loses the
     *     controller ends a process that is being joined with SIGTERM.
     */
    Future<Integer> launch(List<String> argv, Map<String, String> env, String directory, HostTask<?> standBy)
            throws IOException {
        Host.Started process = result(threads.submit(() -> host.launch(argv, env, directory)));
        return threads.submit(() -> {
            host.call(standBy);
            return process.join();
        });
    }

    /**
     * Jenkins never fails a call to an agent that it has given up as frozen, but it refuses new ones. So a long wait makes
     * new ones.
     */
    <T> T result(Future<T> future) throws IOException {
        Future<Boolean> probe = CompletableFuture.completedFuture(true);
        for (int seconds = 1; ; seconds++) {
            try {
                if (probe.isDone()) {
                    probe.get();
                }
                return future.get(1, TimeUnit.SECONDS);
            } catch (InterruptedException e) {
                noteStop();
            } catch (TimeoutException e) {
                refuseEndlessWait();
                if (seconds % SECONDS_BETWEEN_PROBES == 0) {
                    probe.cancel(true);
                    probe = threads.submit(() -> host.call(new Probe()));
                }
            } catch (ExecutionException e) {
                // Jenkins wraps the loss of an agent in an unchecked exception if a call was under way.
                if (e.getCause() instanceof RuntimeException unchecked
                        && Breakdown.causes(e).noneMatch(IOException.class::isInstance)) {
                    throw unchecked;
                }
                throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
            }
        }
    }

    /** Waits until the future is done, the time is up, or a stop is asked for. */
    void pause(Future<?> future, Duration time) throws IOException {
        try {
            future.get(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            noteStop();
        } catch (TimeoutException e) {
            refuseEndlessWait();
        } catch (ExecutionException e) {
            result(future);
        }
    }

    /** The strongest stop that has been asked for, or null. */
    @CheckForNull
    StopMode stop() {
        if (Thread.interrupted()) {
            noteStop();
        }
        return stop;
    }

    boolean isStopped() {
        return stop() != null;
    }

    private void noteStop() {
        if (stop == null) {
            giveUpAtNanos = System.nanoTime() + grace.plus(UNRESPONSIVE).toNanos();
        }
        if (stop != StopMode.KILL) {
            stop = observer.stopMode();
        }
    }

    private void refuseEndlessWait() throws IOException {
        if (stop != null && System.nanoTime() - giveUpAtNanos > 0) {
            throw new IOException(Texts.text("invocation.exit.unconfirmed"));
        }
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
