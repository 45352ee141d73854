package io.jenkins.plugins.dbt.core.schedule;

import io.jenkins.plugins.dbt.core.Worded;

/** Which of the slots that passed while Jenkins was down are run afterwards. The others become skipped runs. */
public enum CatchUp implements Worded {
    ALL,
    LATEST,
    NONE
}
