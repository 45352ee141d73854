package io.jenkins.plugins.dbt.service;

import hudson.model.Job;
import hudson.util.AtomicFileWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/**
 * The key by which the ledger knows a job. It lies in a file of the job's folder, which a rename or move takes along,
 * a deletion removes, and a copy leaves behind, as only {@code config.xml} is copied.
 */
public final class JobKeys {
    private JobKeys() {}

    static Optional<String> find(Job<?, ?> job) {
        try {
            Path file = file(job);
            return Files.exists(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Gives the job a key if it has none. */
    public static synchronized String of(Job<?, ?> job) {
        return find(job).orElseGet(() -> renew(job));
    }

    static String renew(Job<?, ?> job) {
        String key = UUID.randomUUID().toString();
        try (AtomicFileWriter out = new AtomicFileWriter(file(job), StandardCharsets.UTF_8)) {
            out.write(key + "\n");
            out.commit();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return key;
    }

    private static Path file(Job<?, ?> job) {
        return job.getRootDir().toPath().resolve("dbt-job-key");
    }
}
