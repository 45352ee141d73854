package io.jenkins.plugins.dbt.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Collects a benchmark's figures. At its end it writes them all, and only then fails for those that missed. */
final class Report implements AfterAllCallback {
    private final List<String> lines = new ArrayList<>();
    private final List<String> missed = new ArrayList<>();

    void heading(String text) {
        lines.add("");
        lines.add(text);
    }

    void figure(String name, double value, String unit) {
        lines.add(line(name, value, unit).stripTrailing());
    }

    void figure(String name, double value, String unit, double atMost) {
        boolean met = value <= atMost;
        lines.add(line(name, value, unit)
                + String.format(Locale.ROOT, " target %,6.0f  %s", atMost, met ? "met" : "MISSED"));
        if (!met) {
            missed.add(name);
        }
    }

    private static String line(String name, double value, String unit) {
        return String.format(Locale.ROOT, "  %-58s %,10.1f %-5s", name, value, unit);
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        lines.add(
                0,
                "%d cores, Java %s, %s"
                        .formatted(
                                Runtime.getRuntime().availableProcessors(),
                                Runtime.version(),
                                System.getProperty("os.name")));
        Files.write(
                Path.of(System.getProperty("bench.report", "target/bench.txt")),
                lines,
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
        assertThat(missed).as("missed targets").isEmpty();
    }
}
