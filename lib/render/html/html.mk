# Embeds the page's markup, style and scripts in html.c, as lists of bytes.
HTML_DIR = lib/render/html
HTML_SCRIPTS = elements figures names address viewport table breakdowns tree columns grid csv rows \
	summary charts balance plot timeline source selection flame matches lists gate overview trends main
HTML_ASSETS = $(addprefix $(BUILD)/generated/html-,body.inc style.inc script.inc)

$(BUILD)/generated/html-body.inc: $(HTML_DIR)/body.html
$(BUILD)/generated/html-style.inc: $(HTML_DIR)/style.css
$(BUILD)/generated/html-script.inc: \
	$(HTML_SCRIPTS:%=$(HTML_DIR)/%.js)

$(HTML_ASSETS):
	@mkdir -p $(@D)
	od -An -v -tu1 $^ >$@.bytes
	sed 's/[0-9][0-9]*/&,/g' $@.bytes >$@
	@rm $@.bytes

$(BUILD)/obj/$(HTML_DIR)/html.o tidy/$(HTML_DIR)/html.c: $(HTML_ASSETS)
