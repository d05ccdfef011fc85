;; Big integers and floating point over a garbage collector in its own library.
(define (term i)
  (+ (modulo (* (expt 7 (+ 30 (modulo i 40))) i) 1000003)
     (sin (* i 0.5))))

(let loop ((i 1) (sum 0))
  (if (< i 300000)
      (loop (+ i 1) (+ sum (term i)))
      (begin (display sum) (newline))))
