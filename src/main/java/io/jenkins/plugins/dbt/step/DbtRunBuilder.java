package io.jenkins.plugins.dbt.step;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import edu.umd.cs.findbugs.annotations.NonNull;
import hudson.EnvVars;
import hudson.Extension;
import hudson.ExtensionList;
import hudson.Launcher;
import hudson.Util;
import hudson.model.AbstractBuild;
import hudson.model.AbstractProject;
import hudson.model.BuildListener;
import hudson.model.Result;
import hudson.tasks.BuildStepDescriptor;
import hudson.tasks.Builder;
import io.jenkins.plugins.dbt.agent.DbtSetup;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult.Status;
import io.jenkins.plugins.dbt.core.schedule.Durations;
import io.jenkins.plugins.dbt.job.Work;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.Interruption;
import io.jenkins.plugins.dbt.service.PlannedJob;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import jenkins.util.Timer;
import org.jenkinsci.Symbol;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;

/** Does the work of a dbt job as a build step of a freestyle job, in that job's own checkout. */
public final class DbtRunBuilder extends Builder {
    private final Work work;
    private String projectDir;
    private String profilesDir;
    private String profilesCredentialsId;
    private String installation;
    private String deferTo;
    private String junitXml;

    @DataBoundConstructor
    public DbtRunBuilder(Work work) {
        this.work = work;
    }

    @Override
    public boolean perform(AbstractBuild<?, ?> build, Launcher launcher, BuildListener listener)
            throws IOException, InterruptedException {
        Place place = Place.of(build, launcher, listener);
        Report report = RunWork.at(place, runId -> {
            Future<?> alarm = setAlarm(build, runId);
            try {
                return call(place.context().env()).run(place, runId);
            } finally {
                alarm.cancel(false);
            }
        });
        if (report.is(Status.STOPPED)) {
            throw new InterruptedException();
        } else if (report.is(Status.FAILED)) {
            place.context().print(Messages.DbtRunBuilder_Failed(report.last().error()) + "\n");
        } else if (work.isUnstableOnWarnings() && report.warnings() > 0) {
            build.setResult(Result.UNSTABLE);
        }
        return report.is(Status.SUCCESS);
    }

    private Call call(EnvVars env) {
        return new Call(
                work.planOfCommands().steps(),
                env::expand,
                work.isEventTime(),
                new DbtSetup(env.expand(projectDir), env.expand(profilesDir), profilesCredentialsId, installation),
                work.getConcurrencyGroup(),
                env.expand(deferTo),
                env.expand(junitXml));
    }

    private Future<?> setAlarm(AbstractBuild<?, ?> build, long runId) {
        Duration timeout = work.timeLimit();
        String why = Messages.DbtRun_TimedOut(Durations.format(timeout));
        Runnable stop = () -> {
            DbtService.engine().lifecycle().explainFailure(runId, why);
            Optional.ofNullable(build.getExecutor())
                    .ifPresent(executor -> executor.interrupt(Result.FAILURE, new Interruption(why)));
        };
        return Timer.get().schedule(stop, timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    public Work getWork() {
        return work;
    }

    @CheckForNull
    public String getProjectDir() {
        return projectDir;
    }

    @DataBoundSetter
    public void setProjectDir(@CheckForNull String projectDir) {
        this.projectDir = Util.fixEmptyAndTrim(projectDir);
    }

    @CheckForNull
    public String getProfilesDir() {
        return profilesDir;
    }

    @DataBoundSetter
    public void setProfilesDir(@CheckForNull String profilesDir) {
        this.profilesDir = Util.fixEmptyAndTrim(profilesDir);
    }

    @CheckForNull
    public String getProfilesCredentialsId() {
        return profilesCredentialsId;
    }

    @DataBoundSetter
    public void setProfilesCredentialsId(@CheckForNull String profilesCredentialsId) {
        this.profilesCredentialsId = Util.fixEmptyAndTrim(profilesCredentialsId);
    }

    @CheckForNull
    public String getInstallation() {
        return installation;
    }

    @DataBoundSetter
    public void setInstallation(@CheckForNull String installation) {
        this.installation = Util.fixEmptyAndTrim(installation);
    }

    @CheckForNull
    public String getDeferTo() {
        return deferTo;
    }

    @DataBoundSetter
    public void setDeferTo(@CheckForNull String deferTo) {
        this.deferTo = Util.fixEmptyAndTrim(deferTo);
    }

    @CheckForNull
    public String getJunitXml() {
        return junitXml;
    }

    @DataBoundSetter
    public void setJunitXml(@CheckForNull String junitXml) {
        this.junitXml = Util.fixEmptyAndTrim(junitXml);
    }

    @Extension
    @Symbol("dbtRun")
    public static final class DescriptorImpl extends BuildStepDescriptor<Builder> implements StepForm {
        @NonNull
        @Override
        public String getDisplayName() {
            return Messages.DbtRun_DisplayName();
        }

        @Override
        public boolean isApplicable(@SuppressWarnings("rawtypes") Class<? extends AbstractProject> type) {
            return !PlannedJob.class.isAssignableFrom(type);
        }

        /** The fields mean the same as in a Pipeline. */
        @Override
        public String getHelpFile(@CheckForNull String field) {
            return field == null
                    ? super.getHelpFile(null)
                    : ExtensionList.lookupSingleton(DbtRunStep.DescriptorImpl.class)
                            .getHelpFile(field);
        }
    }
}
