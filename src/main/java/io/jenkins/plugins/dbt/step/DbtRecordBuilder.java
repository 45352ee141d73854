package io.jenkins.plugins.dbt.step;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.Extension;
import hudson.Launcher;
import hudson.model.AbstractBuild;
import hudson.model.BuildListener;
import hudson.tasks.Builder;
import java.io.IOException;
import org.jenkinsci.Symbol;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** {@code dbtRecord} as a build step, for a job whose next step would overwrite the artifacts. */
public final class DbtRecordBuilder extends Builder {
    private String targetDir = Recording.DEFAULT_FOLDER;

    @DataBoundConstructor
    public DbtRecordBuilder() {}

    public String getTargetDir() {
        return Recording.folder(targetDir);
    }

    @DataBoundSetter
    public void setTargetDir(@CheckForNull String targetDir) {
        this.targetDir = Recording.folder(targetDir);
    }

    @Override
    public boolean perform(AbstractBuild<?, ?> build, Launcher launcher, BuildListener listener)
            throws IOException, InterruptedException {
        Recording.perform(getTargetDir(), build, launcher, listener);
        return true;
    }

    @Extension
    @Symbol("dbtRecord")
    public static final class DescriptorImpl extends RecordDescriptor<Builder> {}
}
