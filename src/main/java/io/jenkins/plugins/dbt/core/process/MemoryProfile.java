package io.jenkins.plugins.dbt.core.process;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The memory of dbt and its children over time. The ledger stores this as JSON, so the components keep their names. */
public record MemoryProfile(List<Point> points) implements Serializable {
    public static final MemoryProfile EMPTY = new MemoryProfile(List.of());

    private static final int MAX_POINTS = 60;

    /** Resident bytes, some milliseconds after dbt's start. */
    public record Point(long offsetMs, long bytes) implements Serializable {}

    public MemoryProfile {
        points = List.copyOf(points);
    }

    /** Keeps the highest sample of each of at most 60 equal stretches of time, so that no peak is lost. */
    static MemoryProfile of(List<Point> samples) {
        long last = samples.stream().mapToLong(Point::offsetMs).max().orElse(0);
        long width = last / MAX_POINTS + 1;
        Map<Long, Point> highest = new TreeMap<>();
        for (Point sample : samples) {
            highest.merge(sample.offsetMs() / width, sample, (a, b) -> b.bytes() > a.bytes() ? b : a);
        }
        return new MemoryProfile(new ArrayList<>(highest.values()));
    }
}
