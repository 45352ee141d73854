package io.jenkins.plugins.dbt.core.api;

import io.jenkins.plugins.dbt.core.run.JobEntry;

/** The person behind a request. */
public interface Viewer {

    /** Jenkins' permissions on a job. */
    enum Right {
        READ("Job/Read"),
        BUILD("Job/Build"),
        CANCEL("Job/Cancel"),
        CONFIGURE("Job/Configure");

        private final String title;

        Right(String title) {
            this.title = title;
        }

        String title() {
            return title;
        }
    }

    /** As it is recorded with the person's actions. */
    String name();

    /** Also asked about deleted jobs. */
    boolean may(Right right, JobEntry job);
}
