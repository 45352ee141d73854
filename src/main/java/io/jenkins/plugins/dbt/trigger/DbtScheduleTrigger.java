package io.jenkins.plugins.dbt.trigger;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import edu.umd.cs.findbugs.annotations.NonNull;
import hudson.Extension;
import hudson.Functions;
import hudson.Util;
import hudson.model.Item;
import hudson.model.Job;
import hudson.triggers.Trigger;
import hudson.triggers.TriggerDescriptor;
import hudson.util.ComboBoxModel;
import hudson.util.FormValidation;
import hudson.util.ListBoxModel;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Worded;
import io.jenkins.plugins.dbt.core.schedule.CatchUp;
import io.jenkins.plugins.dbt.core.schedule.Overlap;
import io.jenkins.plugins.dbt.core.schedule.Schedule;
import io.jenkins.plugins.dbt.core.schedule.Timetable;
import io.jenkins.plugins.dbt.service.Forms;
import io.jenkins.plugins.dbt.service.JobKeys;
import io.jenkins.plugins.dbt.service.ScheduleSource;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import jenkins.model.Jenkins;
import jenkins.model.ParameterizedJobMixIn;
import net.sf.json.JSONObject;
import org.jenkinsci.Symbol;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.StaplerRequest2;
import org.kohsuke.stapler.verb.POST;

/** Gives a job slots. A dbt job's form shows it as the Schedule section, where blank cron lines mean no schedule. */
public final class DbtScheduleTrigger extends Trigger<Job<?, ?>> implements ScheduleSource {
    private static final String DEFAULT_ZONE = "UTC";

    private final String cron;

    /** These three are null for their defaults. */
    @CheckForNull
    private String timeZone;

    @CheckForNull
    private String catchUp;

    @CheckForNull
    private String overlap;

    private boolean allBranches;

    /** @throws BadInputException if a line is invalid, so that a Jenkinsfile with such a line fails */
    @DataBoundConstructor
    public DbtScheduleTrigger(@CheckForNull String cron) {
        this.cron = Util.fixNull(cron).strip();
        validate(this.cron, null);
    }

    private static boolean validate(String cron, @CheckForNull String timeZone) {
        return Timetable.parse(Timetable.isBlank(cron) ? "@daily" : cron, timeZone, "")
                .eitherDay();
    }

    public String getCron() {
        return Util.fixNull(cron);
    }

    public String getTimeZone() {
        return Objects.requireNonNullElse(timeZone, DEFAULT_ZONE);
    }

    @DataBoundSetter
    public void setTimeZone(@CheckForNull String timeZone) {
        validate(getCron(), timeZone);
        this.timeZone = Util.fixEmptyAndTrim(timeZone);
    }

    public String getCatchUp() {
        return Objects.requireNonNullElse(catchUp, CatchUp.ALL.word());
    }

    @DataBoundSetter
    public void setCatchUp(String catchUp) {
        this.catchUp = Worded.parse(CatchUp.class, catchUp, "catchUp").word();
    }

    public String getOverlap() {
        return Objects.requireNonNullElse(overlap, Overlap.QUEUE.word());
    }

    @DataBoundSetter
    public void setOverlap(String overlap) {
        this.overlap = Worded.parse(Overlap.class, overlap, "overlap").word();
    }

    public boolean isAllBranches() {
        return allBranches;
    }

    @DataBoundSetter
    public void setAllBranches(boolean allBranches) {
        this.allBranches = allBranches;
    }

    @Override
    public Optional<Schedule> scheduleOf(Job<?, ?> owner) {
        boolean applies = !Timetable.isBlank(cron)
                && SideBranches.whyUnscheduled(owner, allBranches).isEmpty();
        return applies && getProblem() == null ? Optional.of(schedule()) : Optional.empty();
    }

    private Schedule schedule() {
        return new Schedule(
                cron,
                getTimeZone(),
                Worded.parse(CatchUp.class, getCatchUp(), "catchUp"),
                Worded.parse(Overlap.class, getOverlap(), "overlap"));
    }

    /** What is wrong with settings that came as XML, and so past all validation. */
    @CheckForNull
    public String getProblem() {
        try {
            validate(getCron(), schedule().timeZone());
            return null;
        } catch (BadInputException e) {
            return e.getMessage();
        }
    }

    /** XML that was written by hand has no {@code spec}, which Jenkins' own triggers cannot do without. */
    @Override
    protected Object readResolve() {
        return this;
    }

    @Override
    public void start(Job<?, ?> owner, boolean newInstance) {
        job = owner;
    }

    @Extension(ordinal = 100)
    @Symbol("dbtSchedule")
    public static final class DescriptorImpl extends TriggerDescriptor {
        private static final int PREVIEWED_SLOTS = 5;

        @NonNull
        @Override
        public String getDisplayName() {
            return Messages.DbtScheduleTrigger_DisplayName();
        }

        @Override
        public boolean isApplicable(Item item) {
            return item instanceof Job && item instanceof ParameterizedJobMixIn.ParameterizedJob;
        }

        @Override
        public Trigger<?> newInstance(StaplerRequest2 request, @NonNull JSONObject form) throws FormException {
            Forms.accept(() -> validate(form.optString("cron"), form.optString("timeZone")), "cron");
            return super.newInstance(request, form);
        }

        /** Previews the next slots. */
        @POST
        public FormValidation doCheckCron(
                @AncestorInPath Job<?, ?> job, @QueryParameter String value, @QueryParameter String timeZone) {
            if (!Forms.mayConfigure(job) || Timetable.isBlank(value)) {
                return FormValidation.ok();
            }
            try {
                return preview(Timetable.parse(value, timeZone, job == null ? "" : JobKeys.of(job)));
            } catch (BadInputException e) {
                return FormValidation.error(e.getMessage());
            }
        }

        private static FormValidation preview(Timetable timetable) {
            DateTimeFormatter format = DateTimeFormatter.ofPattern(
                            "EEE yyyy-MM-dd HH:mm z", Functions.getCurrentLocale())
                    .withZone(timetable.zone());
            String slots = timetable
                    .after(Instant.now())
                    .limit(PREVIEWED_SLOTS)
                    .map(format::format)
                    .collect(Collectors.joining("\n"));
            FormValidation next = FormValidation.ok(Messages.DbtScheduleTrigger_NextSlots() + "\n" + slots);
            return timetable.eitherDay()
                    ? FormValidation.aggregate(
                            List.of(FormValidation.warning(Messages.DbtScheduleTrigger_EitherDay()), next))
                    : next;
        }

        @POST
        public FormValidation doCheckTimeZone(@AncestorInPath Item item, @QueryParameter String value) {
            return Forms.check(item, () -> validate("", value));
        }

        @POST
        public ComboBoxModel doFillTimeZoneItems() {
            Jenkins.get().checkPermission(Jenkins.READ);
            return new ComboBoxModel(
                    ZoneId.getAvailableZoneIds().stream().sorted().toList());
        }

        @POST
        public ListBoxModel doFillCatchUpItems() {
            Jenkins.get().checkPermission(Jenkins.READ);
            return new ListBoxModel(
                    new ListBoxModel.Option(Messages.CatchUp_All(), CatchUp.ALL.word()),
                    new ListBoxModel.Option(Messages.CatchUp_Latest(), CatchUp.LATEST.word()),
                    new ListBoxModel.Option(Messages.CatchUp_None(), CatchUp.NONE.word()));
        }

        @POST
        public ListBoxModel doFillOverlapItems() {
            Jenkins.get().checkPermission(Jenkins.READ);
            return new ListBoxModel(
                    new ListBoxModel.Option(Messages.Overlap_Queue(), Overlap.QUEUE.word()),
                    new ListBoxModel.Option(Messages.Overlap_Skip(), Overlap.SKIP.word()));
        }
    }
}
