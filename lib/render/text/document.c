#include "render/text/document.h"

int document_write(struct page *page, struct error *err)
{
	if (page->view->trend)
		changes_write(page);
	else if (page->view->gate)
		findings_write(page);
	else
		summary_write(page);
	page_release(page);
	return output_check(page->view->out, err);
}
