package io.jenkins.plugins.dbt.service;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.model.Cause;
import io.jenkins.plugins.dbt.core.run.Run;
import java.util.Objects;
import org.kohsuke.stapler.export.Exported;

/** Why the plugin started a build. */
public final class RunCause extends Cause {
    private final long runId;
    private final String trigger;

    @CheckForNull
    private final String slot;

    @CheckForNull
    private final String person;

    RunCause(Run run) {
        runId = run.id();
        trigger = run.trigger().word();
        slot = Objects.toString(run.slot(), null);
        person = run.triggeredBy();
    }

    /** The word that the API has for it, such as {@code schedule} or {@code rerun}. */
    @Exported(visibility = 3)
    public String getTrigger() {
        return trigger;
    }

    @Override
    public String getShortDescription() {
        return Messages.RunCause_Description(
                Long.toString(runId),
                trigger,
                slot == null ? "" : Messages.RunCause_Slot(slot),
                person == null ? "" : Messages.RunCause_Person(person));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof RunCause cause && cause.runId == runId;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(runId);
    }
}
