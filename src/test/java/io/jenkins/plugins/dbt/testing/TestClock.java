package io.jenkins.plugins.dbt.testing;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** A clock that a test sets. It stands still, or else runs on from wherever it is set. */
public final class TestClock extends Clock {
    private final Clock base;
    private volatile Duration offset = Duration.ZERO;

    private TestClock(Clock base, String time) {
        this.base = base;
        set(time);
    }

    public static TestClock standingAt(String time) {
        return new TestClock(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC), time);
    }

    public static TestClock runningFrom(String time) {
        return new TestClock(Clock.systemUTC(), time);
    }

    public void set(String time) {
        offset = Duration.between(base.instant(), Instant.parse(time));
    }

    public void advance(Duration by) {
        set(instant().plus(by).toString());
    }

    @Override
    public Instant instant() {
        return base.instant().plus(offset);
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        return Clock.offset(base.withZone(zone), offset);
    }
}
