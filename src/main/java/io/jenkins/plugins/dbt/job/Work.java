package io.jenkins.plugins.dbt.job;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.Extension;
import hudson.Util;
import hudson.model.Describable;
import hudson.model.Descriptor;
import hudson.model.Item;
import hudson.util.FormValidation;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.invocation.DbtCommand;
import io.jenkins.plugins.dbt.core.invocation.Options;
import io.jenkins.plugins.dbt.core.run.Plan;
import io.jenkins.plugins.dbt.core.schedule.Durations;
import io.jenkins.plugins.dbt.service.Forms;
import java.time.Duration;
import java.util.Objects;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.DataBoundSetter;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** What a dbt job does in each run. Each optional setting is null when it is not given. */
public final class Work implements Describable<Work> {
    public static final String DEFAULT_TIMEOUT = "6h";

    private final String commands;
    private String select;
    private String exclude;
    private String selector;
    private String target;
    private String vars;
    private Integer threads;
    private boolean fullRefresh;
    private boolean eventTime;
    private boolean unstableOnWarnings;
    private String timeout;
    private String concurrencyGroup;

    /** @param commands one on each line */
    @DataBoundConstructor
    public Work(@CheckForNull String commands) {
        this.commands = Util.fixNull(commands).strip();
    }

    /** Gives this work, unless it could never run. */
    Work validated() {
        validateCommands(getCommands());
        plan().options().validate();
        parseTimeout(timeout);
        return this;
    }

    private static void validateCommands(String commands) {
        if (DbtCommand.parseLines(commands).isEmpty()) {
            throw new BadInputException(Messages.Work_NoCommand());
        }
    }

    static Duration parseTimeout(@CheckForNull String text) {
        return Durations.parse(Objects.requireNonNullElse(text, DEFAULT_TIMEOUT), Messages.Work_Timeout());
    }

    Plan plan() {
        return new Plan(
                getCommands(), new Options(select, exclude, selector, target, vars, threads, fullRefresh), eventTime);
    }

    public String getCommands() {
        return Util.fixNull(commands);
    }

    @CheckForNull
    public String getSelect() {
        return select;
    }

    @DataBoundSetter
    public void setSelect(@CheckForNull String select) {
        this.select = Util.fixEmptyAndTrim(select);
    }

    @CheckForNull
    public String getExclude() {
        return exclude;
    }

    @DataBoundSetter
    public void setExclude(@CheckForNull String exclude) {
        this.exclude = Util.fixEmptyAndTrim(exclude);
    }

    @CheckForNull
    public String getSelector() {
        return selector;
    }

    @DataBoundSetter
    public void setSelector(@CheckForNull String selector) {
        this.selector = Util.fixEmptyAndTrim(selector);
    }

    @CheckForNull
    public String getTarget() {
        return target;
    }

    @DataBoundSetter
    public void setTarget(@CheckForNull String target) {
        this.target = Util.fixEmptyAndTrim(target);
    }

    @CheckForNull
    public String getVars() {
        return vars;
    }

    @DataBoundSetter
    public void setVars(@CheckForNull String vars) {
        this.vars = Util.fixEmptyAndTrim(vars);
    }

    @CheckForNull
    public Integer getThreads() {
        return threads;
    }

    @DataBoundSetter
    public void setThreads(@CheckForNull Integer threads) {
        this.threads = threads;
    }

    public boolean isFullRefresh() {
        return fullRefresh;
    }

    @DataBoundSetter
    public void setFullRefresh(boolean fullRefresh) {
        this.fullRefresh = fullRefresh;
    }

    public boolean isEventTime() {
        return eventTime;
    }

    @DataBoundSetter
    public void setEventTime(boolean eventTime) {
        this.eventTime = eventTime;
    }

    public boolean isUnstableOnWarnings() {
        return unstableOnWarnings;
    }

    @DataBoundSetter
    public void setUnstableOnWarnings(boolean unstableOnWarnings) {
        this.unstableOnWarnings = unstableOnWarnings;
    }

    @CheckForNull
    public String getTimeout() {
        return timeout;
    }

    @DataBoundSetter
    public void setTimeout(@CheckForNull String timeout) {
        this.timeout = Util.fixEmptyAndTrim(timeout);
    }

    @CheckForNull
    public String getConcurrencyGroup() {
        return concurrencyGroup;
    }

    @DataBoundSetter
    public void setConcurrencyGroup(@CheckForNull String concurrencyGroup) {
        this.concurrencyGroup = Util.fixEmptyAndTrim(concurrencyGroup);
    }

    @Extension
    public static final class DescriptorImpl extends Descriptor<Work> {
        @POST
        public FormValidation doCheckCommands(@AncestorInPath Item item, @QueryParameter String value) {
            return Forms.check(item, () -> validateCommands(Util.fixNull(value)));
        }

        @POST
        public FormValidation doCheckSelector(
                @AncestorInPath Item item,
                @QueryParameter String value,
                @QueryParameter String select,
                @QueryParameter String exclude) {
            return Forms.check(item, new Options(select, exclude, value, null, null, null, false)::validate);
        }

        @POST
        public FormValidation doCheckVars(@AncestorInPath Item item, @QueryParameter String value) {
            return Forms.check(item, new Options(null, null, null, null, value, null, false)::validate);
        }

        @POST
        public FormValidation doCheckThreads(@AncestorInPath Item item, @QueryParameter String value) {
            return Forms.check(item, () -> validateThreads(Util.fixNull(value)));
        }

        static void validateThreads(String text) {
            if (!text.isBlank()) {
                Forms.wholeNumber(text, 1, Integer.MAX_VALUE, Messages.Work_BadThreads());
            }
        }

        @POST
        public FormValidation doCheckTimeout(@AncestorInPath Item item, @QueryParameter String value) {
            return Forms.check(item, () -> parseTimeout(Util.fixEmptyAndTrim(value)));
        }
    }
}
