package io.jenkins.plugins.dbt.service;

import hudson.model.Job;
import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.Transformation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;

/** Notes who made a job, and who last changed it. Every way of editing one ends in a new {@code config.xml}. */
final class Edits {
    private Edits() {}

    static void created(Job<?, ?> job, JobEntry entry) {
        DbtService.engine().ledger().transformations().created(entry.id(), digest(job), now());
    }

    static void saved(Job<?, ?> job, JobEntry entry) {
        DbtService.engine().ledger().transformations().saved(entry.id(), digest(job), now());
    }

    /** The file may have been changed while Jenkins was down, and nobody knows by whom. */
    static void loaded(Job<?, ?> job, JobEntry entry) {
        Instant written = Instant.ofEpochMilli(job.getConfigFile().getFile().lastModified());
        DbtService.engine()
                .ledger()
                .transformations()
                .saved(entry.id(), digest(job), new Transformation.Stamp(written, null));
    }

    private static Transformation.Stamp now() {
        return new Transformation.Stamp(DbtService.engine().clock().instant(), People.current());
    }

    private static String digest(Job<?, ?> job) {
        try {
            return new Fingerprint().add(job.getConfigFile().asString()).hex();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
