package io.jenkins.plugins.dbt.core.api;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.engine.RefusedException;
import io.jenkins.plugins.dbt.core.run.JobEntry;
import io.jenkins.plugins.dbt.core.run.ProjectEntry;
import io.jenkins.plugins.dbt.core.run.Run;
import java.io.IOException;
import java.util.Optional;

/** What the API shows of a run that only Jenkins knows. Addresses are relative to Jenkins' root. */
public interface Site {

    Optional<String> jobUrl(JobEntry job);

    /** Empty if the run has no build, or no longer has one. */
    Optional<String> buildUrl(JobEntry job, Run run);

    /** Empty if the run has no build, or no longer has one. */
    Optional<Log> log(JobEntry job, Run run);

    /** What a run in Jenkins' queue is waiting for. */
    Optional<String> whyWaiting(JobEntry job, Run run);

    /** Whether the project's webhook is open. */
    default boolean hasWebhookSecret(ProjectEntry project) {
        return false;
    }

    /** Only Jenkins has items that could be changed. */
    default Editor editor() {
        throw new RefusedException(Texts.text("api.onlyInJenkins"));
    }

    /** A build's log, which may still be growing. */
    interface Log {
        boolean isComplete();

        long length();

        /** At most {@code count} bytes of UTF-8 from a position. */
        byte[] read(long start, int count) throws IOException;

        /** Whole lines of the log, without the markup that is stored in them. */
        String plain(String lines);
    }
}
