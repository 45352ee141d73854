package io.jenkins.plugins.dbt.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** Waits for what another thread or process does. The limit is generous, and no test asserts on speed. */
public final class Eventually {
    private static final Duration LIMIT = Duration.ofSeconds(170);

    private Eventually() {}

    /** Gives the first value that meets the condition. */
    public static <T> T get(String what, Callable<T> value, Predicate<T> condition) throws Exception {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        T last = value.call();
        while (!condition.test(last)) {
            if (System.nanoTime() > deadline) {
                throw new AssertionError("Gave up waiting for " + what + ". Last seen: " + last);
            }
            Thread.sleep(100);
            last = value.call();
        }
        return last;
    }

    public static void holds(String what, Callable<Boolean> condition) throws Exception {
        get(what, condition, met -> met);
    }
}
